//! The steps of a schedule or a manifest.

use std::collections::BTreeMap;

use contracts_model::limits::GUARD_DEPTH;
use contracts_model::words::short_name;
use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, format_ident, quote};
use syn::{AngleBracketedGenericArguments, GenericArgument, Path, PathArguments};

use crate::errors::Errors;
use crate::lists::{Entry, parse_list, parse_names};
use crate::runtime::Runtime;
use crate::site::Site;
use crate::tokens::{Extent, generated, is_punct, name_of, spelling};

const STEP: &str =
    "a system, a schedule, `parallel(..)`, `when(..)`, `repeat(..)` or `without(..)`";

/// A step, and the entry as it was written.
pub struct Listed {
    step: Step,
    written: TokenStream,
}

enum Step {
    /// An expression for its descriptor.
    Plain(TokenStream),
    Guard {
        /// An expression for the descriptor of its system.
        condition: TokenStream,
        repeats: bool,
        steps: Vec<Listed>,
    },
}

/// What the lists of steps in one attribute need around them.
#[derive(Default)]
pub struct Steps {
    /// For each part that the build judges by itself: an expression for it as a step, and the part
    /// as it was written.
    pub judged: Vec<(TokenStream, TokenStream)>,
    /// The steps that are named by their type.
    pub types: Vec<Path>,
    /// Functions, each with the alias that the steps use for it, and its number of type arguments.
    imports: Vec<(Path, Ident, usize)>,
    /// Consts that fail if a `without(..)` names nothing.
    assertions: TokenStream,
}

impl Steps {
    pub fn parse(
        &mut self,
        runtime: &Runtime,
        tokens: TokenStream,
        errors: &mut Errors,
    ) -> Vec<Listed> {
        let entries = parse_list(tokens, STEP, errors);
        self.list(runtime, entries, 0, errors)
    }

    fn list(
        &mut self,
        runtime: &Runtime,
        entries: Vec<Entry>,
        depth: usize,
        errors: &mut Errors,
    ) -> Vec<Listed> {
        let mut listed = Vec::new();
        for Entry { path, list } in entries {
            let written = quote!(#path #list);
            let step = match (spelling(&path).as_str(), list.map(|list| list.stream())) {
                (_, None) => Some(Step::Plain(self.single(runtime, path))),
                ("parallel", Some(list)) => Some(self.parallel(runtime, list, &written, errors)),
                ("without", Some(list)) => self.without(runtime, list, &written, errors),
                (word @ ("when" | "repeat"), Some(list)) => {
                    self.guard(runtime, word, list, (&written, depth), errors)
                }
                (name, Some(_)) => {
                    errors.at(
                        &written,
                        format!("a step is named, not called: write `{name}`"),
                    );
                    None
                }
            };
            if let Some(Step::Plain(step)) = &step {
                self.judged.push((step.clone(), written.clone()));
            }
            listed.extend(step.map(|step| Listed { step, written }));
        }
        listed
    }

    fn single(&mut self, runtime: &Runtime, path: Path) -> TokenStream {
        let private = &runtime.private;
        let name = arguments_of(&path).map(|_| name_in_list(&path));
        let ty = self.type_of(runtime, path);
        let step = quote!(<#ty as #private::AsStep>::__STEP);
        match name {
            Some(name) => {
                quote!(#private::StepDesc::System(const { &#step.only_system().named(#name) }))
            }
            None => step,
        }
    }

    fn parallel(
        &mut self,
        runtime: &Runtime,
        list: TokenStream,
        written: &TokenStream,
        errors: &mut Errors,
    ) -> Step {
        let had_errors = !errors.is_empty();
        let members = parse_names(list.clone(), "the name of a system", errors);
        if members.len() < 2 && !has_disabled(&list) && (had_errors || errors.is_empty()) {
            errors.at(
                written,
                "`parallel(..)` needs two or more systems: add one, or list this one by itself",
            );
        }
        let members = members
            .into_iter()
            .map(|member| self.system(runtime, member, "System"));
        let private = &runtime.private;
        Step::Plain(quote!(#private::StepDesc::Parallel(&[#(#members),*])))
    }

    fn guard(
        &mut self,
        runtime: &Runtime,
        word: &str,
        list: TokenStream,
        (written, depth): (&TokenStream, usize),
        errors: &mut Errors,
    ) -> Option<Step> {
        if depth == GUARD_DEPTH {
            errors.at(written, format!("this is past the limit of {GUARD_DEPTH} nested conditions in one list: move it into a schedule"));
            return None;
        }
        let usage = format!(
            "`{word}(..)` takes a condition, which is a `#[system]` function that returns `bool`, and then its steps"
        );
        let (path, entries) = split_first(list, written, &usage, errors)?;
        let (private, written) = (&runtime.private, path.to_token_stream());
        let condition = self.system(runtime, path, "Condition");
        self.judged
            .push((quote!(#private::StepDesc::System(#condition)), written));
        Some(Step::Guard {
            condition,
            repeats: word == "repeat",
            steps: self.list(runtime, entries, depth + 1, errors),
        })
    }

    fn without(
        &mut self,
        runtime: &Runtime,
        list: TokenStream,
        written: &TokenStream,
        errors: &mut Errors,
    ) -> Option<Step> {
        let Runtime {
            public, private, ..
        } = runtime;
        let usage =
            "`without(..)` takes a schedule, and then the names of the steps to leave out of it";
        let (schedule, entries) = split_first(list, written, usage, errors)?;
        let descriptor = quote!(<#schedule as #public::Schedule>::__DESC);
        self.types.push(schedule);
        let mut names = Vec::new();
        for Entry { path, list } in entries {
            if let Some(list) = list {
                errors.at(quote!(#path #list), usage);
            }
            let name = name_in_list(&path);
            let callee = quote!(#private::ScheduleDesc::verify_has);
            let check = Extent::of(&path).call(callee, quote!(#descriptor, #name));
            self.assertions.extend(quote!(const _: () = #check;));
            names.push(name);
        }
        Some(Step::Plain(
            quote!(#private::StepDesc::Without(#descriptor, &[#(#names),*])),
        ))
    }

    /// The descriptor of a system, which implements the runtime's trait `kind`.
    fn system(&mut self, runtime: &Runtime, path: Path, kind: &str) -> TokenStream {
        let (private, kind) = (&runtime.private, Ident::new(kind, Span::call_site()));
        let name = arguments_of(&path).map(|_| name_in_list(&path));
        let ty = self.type_of(runtime, path);
        let descriptor = quote!(<#ty as #private::#kind>::__DESC);
        match name {
            Some(name) => quote!(const { &#descriptor.named(#name) }),
            None => descriptor,
        }
    }

    fn type_of(&mut self, runtime: &Runtime, mut path: Path) -> TokenStream {
        let arguments = arguments_of(&path).cloned();
        let mut segments = path.segments.iter().rev();
        let Some(last) = segments.next().map(|last| last.ident.clone()) else {
            return TokenStream::new();
        };
        // The stand-in of `scope` can take only types, and `use` no arguments.
        let listed = arguments.iter().flat_map(|arguments| &arguments.args);
        let can_import = segments.all(|segment| segment.arguments.is_none())
            && listed
                .clone()
                .all(|each| matches!(each, GenericArgument::Type(_)));
        if !can_import || !last.to_string().starts_with(char::is_lowercase) {
            self.types.push(path.clone());
            return path.into_token_stream();
        }
        let mut alias = runtime.own_name(format_args!("Step{}", self.imports.len()));
        alias.set_span(alias.span().located_at(last.span()));
        let used = Extent::of(&last).start(alias.to_token_stream());
        for segment in &mut path.segments {
            segment.arguments = PathArguments::None;
        }
        self.imports.push((path, alias, listed.count()));
        quote!(#used #arguments)
    }

    /// Puts items where the steps' aliases are in scope. A plain function has no type of its name,
    /// so its alias falls through to one that has the name, for the error, and is no system.
    pub fn scope(&self, runtime: &Runtime, items: TokenStream) -> TokenStream {
        let module = runtime.own_name("function");
        let paths = self.imports.iter().map(|(path, ..)| path);
        let names = paths.clone().filter_map(|path| path.segments.last());
        let names: Vec<_> = names.map(|last| generated(&last.ident)).collect();
        let stand_ins = names.iter().zip(&self.imports).map(|(name, &(.., count))| {
            let types: Vec<_> = (0..count).map(|n| format_ident!("T{n}")).collect();
            let definition = match count {
                0 => quote!(pub enum #name {}),
                _ => quote!(pub struct #name<#(#types: ?::core::marker::Sized),*> { __types: (#(*const #types,)*) }),
            };
            (name_of(name), definition)
        });
        let stand_ins = BTreeMap::from_iter(stand_ins).into_values();
        let aliases: Vec<_> = self.imports.iter().map(|(_, alias, _)| alias).collect();
        let assertions = &self.assertions;
        quote! {
            const _: () = {
                mod #module { #(#stand_ins)* }
                use #module::{#(#names as #aliases),*};
                {
                    #(use #paths as #aliases;)*
                    #items
                    #assertions
                }
            };
        }
    }
}

/// An expression for the descriptors of a list.
pub fn descriptors(runtime: &Runtime, site: &Site, steps: &[Listed]) -> TokenStream {
    let private = &runtime.private;
    let entries = steps.iter().map(|Listed { step, written }| {
        let step = match step {
            Step::Plain(step) => step.clone(),
            Step::Guard {
                condition,
                repeats,
                steps,
            } => {
                let entries = descriptors(runtime, site, steps);
                quote!(#private::StepDesc::Guard(#private::GuardDesc {
                    condition: #condition,
                    repeats: #repeats,
                    entries: #entries,
                }))
            }
        };
        let span = site.span(written);
        quote!(#private::EntryDesc { step: #step, span: #span })
    });
    quote!(&[#(#entries),*])
}

/// A list that starts with a plain name, and has more after it. `usage` says so.
fn split_first(
    list: TokenStream,
    written: &TokenStream,
    usage: &str,
    errors: &mut Errors,
) -> Option<(Path, Vec<Entry>)> {
    // If the first were configured out, the next would take its place.
    if list
        .clone()
        .into_iter()
        .next()
        .is_some_and(|first| is_punct(&first, '#'))
    {
        errors.at(
            written,
            format!("{usage}; put a `#[cfg]` on the whole step, and not on the first of these"),
        );
        return None;
    }
    let had_errors = !errors.is_empty();
    let mut entries = parse_list(list.clone(), STEP, errors).into_iter();
    match entries.next() {
        Some(Entry { path, list: None }) if entries.len() > 0 || has_disabled(&list) => {
            Some((path, entries.collect()))
        }
        _ if !had_errors && !errors.is_empty() => None,
        _ => {
            errors.at(written, usage);
            None
        }
    }
}

fn has_disabled(list: &TokenStream) -> bool {
    list.clone().into_iter().any(|token| is_punct(&token, '#'))
}

fn arguments_of(path: &Path) -> Option<&AngleBracketedGenericArguments> {
    match &path.segments.last()?.arguments {
        PathArguments::AngleBracketed(arguments) => Some(arguments),
        _ => None,
    }
}

/// `cool<Shot>` for `timers::cool::<weapons::Shot>`.
fn name_in_list(path: &Path) -> String {
    short_name(
        &spelling(path)
            .replace("::<", "<")
            .replace("r#", "")
            .replace("$crate", "crate"),
    )
}
