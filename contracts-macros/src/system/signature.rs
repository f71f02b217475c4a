//! Reads a system's function, or one of its phases.

use contracts_model::limits::PARAMETERS;
use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, quote};
use syn::{FnArg, Pat, ReturnType, Safety, Signature, Type};

use crate::cfg;
use crate::errors::Errors;
use crate::generics::{lifetimes_of, rename_lifetimes};
use crate::parts::Function;
use crate::tokens::{mentions, name_of, peel, spelling, type_arguments};

pub(super) struct Phase {
    pub name: Ident,
    pub params: Vec<Param>,
    /// The return type, or `_`.
    pub output: TokenStream,
}

pub(super) struct Param {
    pub name: String,
    pub text: String,
    pub written: TokenStream,
    /// With the function's own lifetimes elided.
    pub ty: Type,
}

impl Phase {
    /// The receiver is the caller's to check.
    pub fn parse(signature: &mut Signature, errors: &mut Errors) -> Self {
        let name = &signature.ident;
        if let Some(keyword) = signature.asyncness {
            errors.at(keyword, format!("the system `{name}` cannot be `async`: a step runs to its end before the next starts"));
        }
        if let Safety::Unsafe(keyword) = signature.safety {
            errors.at(
                keyword,
                format!("the system `{name}` cannot be `unsafe`: a schedule calls it"),
            );
        }
        let lifetimes = lifetimes_of(&signature.generics);
        let mut params = Vec::new();
        for input in &mut signature.inputs {
            let FnArg::Typed(input) = input else { continue };
            if cfg::is_disabled(&mut input.attrs, errors) {
                continue;
            }
            if mentions(&input.ty, &["impl"]) {
                errors.at(&input.ty, format!("the system `{name}` cannot take an `impl Trait`: give it a type parameter, which a schedule can name"));
            }
            params.push(Param {
                name: match &*input.pat {
                    Pat::Ident(pattern) => name_of(&pattern.ident),
                    other => spelling(other),
                },
                text: spelling(&input.ty),
                written: input.ty.to_token_stream(),
                ty: without_lifetimes(&input.ty, &lifetimes),
            });
        }
        if params.len() > PARAMETERS {
            errors.at(name, format!("the system `{name}` is past the limit of {PARAMETERS} parameters: split it in two"));
        }
        let output = match &signature.output {
            ReturnType::Default => quote!(()),
            ReturnType::Type(_, ty) if borrows(ty) => {
                errors.at(ty, format!("the system `{name}` cannot return a reference: return `()` or a `SystemResult`"));
                quote!(_)
            }
            ReturnType::Type(_, ty) if mentions(ty, &["impl"]) => quote!(_),
            ReturnType::Type(_, ty) => elide(ty.to_token_stream(), &lifetimes),
        };
        Self {
            name: name.clone(),
            params,
            output,
        }
    }
}

/// Whether the return type is written `bool`. A macro cannot see through an alias, and for one
/// rustc's error says to write it out.
pub(super) fn returns_bool(signature: &Signature) -> bool {
    let ReturnType::Type(_, ty) = &signature.output else {
        return false;
    };
    matches!(peel(ty), Type::Path(ty) if ty.path.segments.last().is_some_and(|last| last.ident == "bool"))
}

/// `Has<T>` names what to ask of a row, and the function is given the answer, as a query's item is.
pub(super) fn take_has_as_bool(signature: &mut Signature) {
    fn replace(ty: &mut Type) {
        match ty {
            Type::Paren(inner) => replace(&mut inner.elem),
            Type::Tuple(tuple) => tuple.elems.iter_mut().for_each(replace),
            _ if type_arguments(ty, "Has").len() == 1 => {
                *ty = Type::Verbatim(quote!(::core::primitive::bool));
            }
            _ => {}
        }
    }
    for input in &mut signature.inputs {
        if let FnArg::Typed(input) = input {
            replace(&mut input.ty);
        }
    }
}

/// Stubs a function that is `async`, and makes it no longer so: its parameters, with their lifetimes
/// elided as in any system, would be errors of their own.
pub(super) fn stub_if_async(function: &mut Function) {
    if function.signature.asyncness.take().is_some() {
        function.stub();
    }
}

/// `&'static str` is a fine error type.
fn borrows(ty: &Type) -> bool {
    matches!(peel(ty), Type::Reference(_)) || spelling(ty).replace("&'static", "").contains('&')
}

fn without_lifetimes(ty: &Type, lifetimes: &[Ident]) -> Type {
    if lifetimes.is_empty() {
        return ty.clone();
    }
    let elided = elide(ty.to_token_stream(), lifetimes);
    syn::parse2(elided.clone()).unwrap_or(Type::Verbatim(elided))
}

fn elide(tokens: TokenStream, lifetimes: &[Ident]) -> TokenStream {
    rename_lifetimes(tokens, lifetimes, "_")
}
