//! How a list names the functions among its steps.
//!
//! A system's function has a type of the same name, and a plain function has none. So each is
//! imported under an alias, which for a plain function falls through to a stand-in: a type that
//! has the name, for the error, and is no system.

use std::collections::BTreeMap;

use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, format_ident, quote};
use syn::{Expr, GenericArgument, Lit, Path, PathArguments};

use super::arguments_of;
use crate::runtime::Runtime;
use crate::tokens::{Extent, generated, name_of};

#[derive(Default)]
pub(super) struct Aliases(Vec<Alias>);

struct Alias {
    /// Without its arguments.
    path: Path,
    alias: Ident,
    function: Ident,
    stand_in: TokenStream,
}

impl Aliases {
    /// The type to write for a step, if it is named like a function and can be imported.
    pub fn add(&mut self, runtime: &Runtime, path: &Path) -> Option<TokenStream> {
        let mut segments = path.segments.iter().rev();
        let last = &segments.next()?.ident;
        if !last.to_string().starts_with(char::is_lowercase)
            || segments.any(|segment| !segment.arguments.is_none())
        {
            return None;
        }
        let (function, arguments) = (generated(last), arguments_of(path));
        let listed = arguments.iter().flat_map(|arguments| &arguments.args);
        let stand_in = stand_in(&function, listed)?;
        let mut alias = runtime.own_name(format_args!("Step{}", self.0.len()));
        alias.set_span(alias.span().located_at(last.span()));
        let used = Extent::of(last).start(alias.to_token_stream());
        let mut path = path.clone();
        path.segments.last_mut()?.arguments = PathArguments::None;
        self.0.push(Alias {
            path,
            alias,
            function,
            stand_in,
        });
        Some(quote!(#used #arguments))
    }

    /// Puts items where the aliases are in scope.
    pub fn scope(&self, runtime: &Runtime, items: TokenStream) -> TokenStream {
        let module = runtime.own_name("function");
        let all = self.0.iter();
        let stand_ins = all
            .clone()
            .map(|each| (name_of(&each.function), &each.stand_in));
        let stand_ins = BTreeMap::from_iter(stand_ins).into_values();
        let functions = all.clone().map(|each| &each.function);
        let paths = all.clone().map(|each| &each.path);
        let aliases: Vec<_> = all.map(|each| &each.alias).collect();
        quote! {
            const _: () = {
                mod #module { #(#stand_ins)* }
                use #module::{#(#functions as #aliases),*};
                {
                    #(use #paths as #aliases;)*
                    #items
                }
            };
        }
    }
}

/// A type that takes these arguments, unless one is a const whose type does not show.
fn stand_in<'a>(
    name: &Ident,
    arguments: impl Iterator<Item = &'a GenericArgument>,
) -> Option<TokenStream> {
    let (mut parameters, mut types) = (Vec::new(), Vec::new());
    for (position, argument) in arguments.enumerate() {
        let parameter = format_ident!("T{position}");
        parameters.push(match argument {
            GenericArgument::Type(_) => {
                types.push(parameter.clone());
                quote!(#parameter: ?::core::marker::Sized)
            }
            GenericArgument::Const(Expr::Lit(value)) => match &value.lit {
                Lit::Int(_) => quote!(const #parameter: ::core::primitive::i128),
                Lit::Bool(_) => quote!(const #parameter: ::core::primitive::bool),
                Lit::Char(_) => quote!(const #parameter: ::core::primitive::char),
                _ => return None,
            },
            _ => return None,
        });
    }
    Some(match parameters.is_empty() {
        true => quote!(pub enum #name {}),
        false => quote!(pub struct #name<#(#parameters),*> { __types: (#(*const #types,)*) }),
    })
}
