//! The lists of a schedule and a manifest.

use std::collections::BTreeMap;

use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, quote};
use syn::parse::{ParseStream, Parser};
use syn::{Path, Token};

use crate::cfg;
use crate::errors::Errors;
use crate::runtime::Runtime;
use crate::site::Site;
use crate::tokens::{Extent, generated, is_punct, name_of, spelling};

/// `path`, or `path(..)`.
pub struct Entry {
    pub path: Path,
    pub list: Option<proc_macro2::Group>,
}

/// A comma-separated list, without the entries that are configured out. `what` names its entries.
pub fn parse_list(tokens: TokenStream, what: &str, errors: &mut Errors) -> Vec<Entry> {
    let mut entries = Vec::new();
    let parser = |input: ParseStream<'_>| {
        while !input.is_empty() {
            let mut attributes = input.call(syn::Attribute::parse_outer)?;
            input.parse::<Option<Token![dyn]>>()?;
            let path = input
                .parse()
                .map_err(|error| syn::Error::new(error.span(), format!("expected {what}")))?;
            let list = if input.peek(syn::token::Paren) {
                Some(input.parse()?)
            } else {
                None
            };
            if !cfg::is_disabled(&mut attributes, errors) {
                entries.push(Entry { path, list });
            }
            if !input.is_empty() && input.parse::<Option<Token![,]>>()?.is_none() {
                return Err(input.error(format!(
                    "expected a comma: this is a list, and each entry is {what}"
                )));
            }
        }
        Ok(())
    };
    let parsed = parser.parse2(tokens);
    errors.ok(parsed);
    entries
}

/// A list of plain names.
pub fn parse_names(tokens: TokenStream, what: &str, errors: &mut Errors) -> Vec<Path> {
    let mut names = Vec::new();
    for Entry { path, list } in parse_list(tokens, what, errors) {
        match list {
            Some(list) => errors.at(quote!(#path #list), format!("expected {what}")),
            None => names.push(path),
        }
    }
    names
}

/// Steps, as expressions for their descriptors.
#[derive(Default)]
pub struct Steps {
    /// Each with the entry as it was written.
    pub steps: Vec<(TokenStream, TokenStream)>,
    /// The steps that are named by their type.
    pub types: Vec<Path>,
    /// Functions, each with the alias that the steps use for it.
    imports: Vec<(Path, Ident)>,
}

impl Steps {
    pub fn parse(runtime: &Runtime, tokens: TokenStream, errors: &mut Errors) -> Self {
        let private = &runtime.private;
        let mut steps = Self::default();
        for Entry { path, list } in
            parse_list(tokens, "a system, a schedule or `parallel(..)`", errors)
        {
            let written = quote!(#path #list);
            let step = match list {
                None => {
                    let ty = steps.type_of(runtime, path);
                    quote!(<#ty as #private::AsStep>::__STEP)
                }
                Some(list) if path.is_ident("parallel") => {
                    let had_errors = !errors.is_empty();
                    let members = parse_names(list.stream(), "the name of a system", errors);
                    let some_are_disabled =
                        list.stream().into_iter().any(|token| is_punct(&token, '#'));
                    if members.len() < 2 && !some_are_disabled && (had_errors || errors.is_empty())
                    {
                        errors.at(quote!(#path #list), "`parallel(..)` needs two or more systems: add one, or list this one by itself");
                    }
                    let members = members
                        .into_iter()
                        .map(|member| steps.type_of(runtime, member));
                    quote!(#private::StepDesc::Parallel(&[#(<#members as #private::System>::__DESC),*]))
                }
                Some(list) => {
                    let message =
                        format!("a step is named, not called: write `{}`", spelling(&path));
                    errors.at(quote!(#path #list), message);
                    continue;
                }
            };
            steps.steps.push((step, written));
        }
        steps
    }

    fn type_of(&mut self, runtime: &Runtime, path: Path) -> TokenStream {
        let Some(last) = path.segments.last() else {
            return TokenStream::new();
        };
        let is_function = last.ident.to_string().starts_with(char::is_lowercase);
        if !is_function
            || path
                .segments
                .iter()
                .any(|segment| !segment.arguments.is_none())
        {
            self.types.push(path.clone());
            return path.into_token_stream();
        }
        let mut alias = runtime.own_name(format_args!("Step{}", self.imports.len()));
        alias.set_span(alias.span().located_at(last.ident.span()));
        let used = Extent::of(&last.ident).start(alias.to_token_stream());
        self.imports.push((path, alias));
        used
    }

    pub fn descriptors(&self, runtime: &Runtime, site: &Site) -> TokenStream {
        let private = &runtime.private;
        let entries = self.steps.iter().map(|(step, written)| {
            let span = site.span(written);
            quote!(#private::EntryDesc { step: #step, span: #span })
        });
        quote!(&[#(#entries),*])
    }

    /// Puts items where the steps' aliases are in scope. A plain function has no type of its name,
    /// so its alias falls through to one that has the name, for the error, and is no system.
    pub fn scope(&self, runtime: &Runtime, items: TokenStream) -> TokenStream {
        let module = runtime.own_name("function");
        let paths = self.imports.iter().map(|(path, _)| path);
        let names = paths.clone().filter_map(|path| path.segments.last());
        let names: Vec<_> = names.map(|last| generated(&last.ident)).collect();
        let distinct: BTreeMap<_, _> = names.iter().map(|name| (name_of(name), name)).collect();
        let distinct = distinct.values();
        let aliases: Vec<_> = self.imports.iter().map(|(_, alias)| alias).collect();
        quote! {
            const _: () = {
                mod #module { #(pub enum #distinct {})* }
                use #module::{#(#names as #aliases),*};
                {
                    #(use #paths as #aliases;)*
                    #items
                }
            };
        }
    }
}
