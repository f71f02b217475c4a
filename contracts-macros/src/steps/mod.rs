//! The steps of a schedule or a manifest.

mod aliases;

use contracts_model::limits::GUARD_DEPTH;
use contracts_model::words::short_name;
use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::parse::{ParseStream, Parser};
use syn::{AngleBracketedGenericArguments, Path, PathArguments, Token};

use self::aliases::Aliases;
use crate::errors::Errors;
use crate::lists::{Entry, parse_list};
use crate::runtime::Runtime;
use crate::site::Site;
use crate::tokens::{Extent, is_punct, spelling};

const STEP: &str =
    "a system, a schedule, `parallel(..)`, `when(..)`, `repeat(..)` or `without(..)`";

const CONDITION: &str = "a condition, which is a `#[system]` function that returns `bool`";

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
    aliases: Aliases,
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
                ("on_load", Some(_)) => {
                    let fix = "it goes in `#[manifest(..)]`, beside `systems(..)`";
                    errors.at(&path, format!("`on_load(..)` is not a step: {fix}"));
                    None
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
        if arguments_of(&path).is_some() {
            let system = self.system(runtime, path);
            return quote!(#private::StepDesc::System(#system));
        }
        let ty = self.type_of(runtime, path);
        quote!(<#ty as #private::AsStep>::__STEP)
    }

    fn parallel(
        &mut self,
        runtime: &Runtime,
        list: TokenStream,
        written: &TokenStream,
        errors: &mut Errors,
    ) -> Step {
        let had_errors = !errors.is_empty();
        let mut members = Vec::new();
        for Entry { path, list } in parse_list(list.clone(), "the name of a system", errors) {
            match (spelling(&path).as_str(), list) {
                (_, None) => members.push(path),
                (word @ ("when" | "repeat"), Some(list)) => {
                    let fix = format!("put the `{word}(..)` around it, or beside it");
                    let message = format!("`parallel(..)` takes systems only: {fix}");
                    errors.at(quote!(#path #list), message);
                }
                (_, Some(list)) => errors.at(quote!(#path #list), "expected the name of a system"),
            }
        }
        if members.len() < 2 && !has_disabled(&list) && (had_errors || errors.is_empty()) {
            errors.at(
                written,
                "`parallel(..)` needs two or more systems: add one, or list this one by itself",
            );
        }
        let members = members
            .into_iter()
            .map(|member| self.system(runtime, member));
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
            let limit = format!("the limit of {GUARD_DEPTH} nested conditions in one list");
            errors.at(
                written,
                format!("this is past {limit}: move it into a schedule"),
            );
            return None;
        }
        let usage = format!("`{word}(..)` takes {CONDITION}, and then its steps");
        if let Some(fix) = not_a_name(&list) {
            let first = list.into_iter().take_while(|token| !is_punct(token, ','));
            errors.at(
                TokenStream::from_iter(first),
                format!("expected {CONDITION}: {fix}"),
            );
            return None;
        }
        let (path, entries) = split_first(list, written, &usage, errors)?;
        let (private, written) = (&runtime.private, path.to_token_stream());
        let ty = self.type_of(runtime, path.clone());
        let condition = named(quote!(<#ty as #private::Condition>::__DESC), &path);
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
                continue;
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

    /// The descriptor of a member of `parallel(..)`, or of a step with generic arguments.
    fn system(&mut self, runtime: &Runtime, path: Path) -> TokenStream {
        let (private, ty) = (&runtime.private, self.type_of(runtime, path.clone()));
        if arguments_of(&path).is_none() {
            return quote!(<#ty as #private::InParallel>::__MEMBER);
        }
        let pointer = Extent::of(&path).start(quote!(*const));
        named(quote!(<#pointer #ty as #private::Instance>::__DESC), &path)
    }

    fn type_of(&mut self, runtime: &Runtime, path: Path) -> TokenStream {
        self.aliases.add(runtime, &path).unwrap_or_else(|| {
            self.types.push(path.clone());
            path.into_token_stream()
        })
    }

    /// Puts items where the steps' names are in scope.
    pub fn scope(&self, runtime: &Runtime, items: TokenStream) -> TokenStream {
        let assertions = &self.assertions;
        self.aliases.scope(runtime, quote!(#items #assertions))
    }
}

/// A system's descriptor, which takes the generic arguments that it is listed with into its name.
fn named(descriptor: TokenStream, path: &Path) -> TokenStream {
    match arguments_of(path).map(|_| name_in_list(path)) {
        Some(name) => quote!(const { &#descriptor.named(#name) }),
        None => descriptor,
    }
}

/// The fix, if what stands for the condition at the start of a list is some other expression.
fn not_a_name(list: &TokenStream) -> Option<&'static str> {
    let first = |input: ParseStream<'_>| {
        let is_name = input.parse::<Path>().is_ok();
        // An attribute, and a missing comma, have errors of their own.
        let ends = input.is_empty() || input.peek(Token![,]) || input.peek(syn::Ident);
        let fix = if ends || input.peek(Token![#]) {
            None
        } else if is_name && input.peek(syn::token::Paren) {
            Some("name it, and do not call it")
        } else {
            Some("move this expression into one, and name it here")
        };
        input.parse::<TokenStream>().map(|_| fix)
    };
    first.parse2(list.clone()).ok().flatten()
}

/// An expression for the descriptor of each entry of a list.
pub fn descriptors(runtime: &Runtime, site: &Site, steps: &[Listed]) -> Vec<TokenStream> {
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
                    entries: &[#(#entries),*],
                }))
            }
        };
        let span = site.span(written);
        quote!(#step.at(#span))
    });
    entries.collect()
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
        let fix = "put a `#[cfg]` on the whole step, and not on the first of these";
        errors.at(written, format!("{usage}; {fix}"));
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
