//! Reads a system's function, or one of its phases.

use contracts_model::limits::PARAMETERS;
use proc_macro2::{Group, Ident, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::{FnArg, Pat, ReturnType, Safety, Signature, Type};

use crate::cfg;
use crate::errors::Errors;
use crate::generics::{lifetimes_of, rename_lifetimes};
use crate::parts::Function;
use crate::runtime::Runtime;
use crate::tokens::{
    as_one, mentions, name_of, peel, spanning, spelling, spelling_of_tokens, type_arguments,
};

pub(super) struct Phase {
    pub name: Ident,
    pub params: Vec<Param>,
    /// The return type, or `_`.
    pub output: Group,
}

pub(super) struct Param {
    pub name: String,
    pub text: String,
    pub written: Vec<TokenTree>,
    /// With the function's own lifetimes elided.
    pub ty: Type,
    /// The same type, ready to be written.
    pub tokens: Group,
}

impl Phase {
    /// The receiver is the caller's to check.
    pub fn parse(signature: &mut Signature, errors: &mut Errors) -> Self {
        let name = &signature.ident;
        if let Some(keyword) = signature.asyncness {
            let why = "a step runs to its end before the next starts";
            errors.at(
                keyword,
                format!("the system `{name}` cannot be `async`: {why}"),
            );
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
            let mut tokens = as_one(input.ty.to_token_stream());
            let written = Vec::from_iter(tokens.stream());
            let text = spelling_of_tokens(&written);
            if text.contains("impl") && mentions(&input.ty, &["impl"]) {
                let fix = "give it a type parameter, which a schedule can name";
                let message = format!("the system `{name}` cannot take an `impl Trait`: {fix}");
                errors.at(&input.ty, message);
            }
            let mut ty = (*input.ty).clone();
            if !lifetimes.is_empty() {
                let elided = elide(tokens.stream(), &lifetimes);
                ty = syn::parse2(elided.clone()).unwrap_or(Type::Verbatim(elided.clone()));
                tokens = as_one(elided);
            }
            params.push(Param {
                name: match &*input.pat {
                    Pat::Ident(pattern) => name_of(&pattern.ident),
                    other => spelling(other),
                },
                text,
                written,
                ty,
                tokens,
            });
        }
        if params.len() > PARAMETERS {
            let limit = format!("the limit of {PARAMETERS} parameters");
            errors.at(
                name,
                format!("the system `{name}` is past {limit}: split it in two"),
            );
        }
        let output = match &signature.output {
            ReturnType::Default => quote!(()),
            ReturnType::Type(_, ty) if borrows(ty) => {
                let fix = "return `()` or a `SystemResult`";
                errors.at(
                    ty,
                    format!("the system `{name}` cannot return a reference: {fix}"),
                );
                quote!(_)
            }
            ReturnType::Type(_, ty) if mentions(ty, &["impl"]) => quote!(_),
            ReturnType::Type(_, ty) => elide(ty.to_token_stream(), &lifetimes),
        };
        Self {
            name: name.clone(),
            params,
            output: as_one(output),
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

/// The return type, if it may have been meant as a condition's: it has `bool` in it, or may be an
/// alias of that.
pub(super) fn possible_answer(signature: &Signature) -> Option<&Type> {
    let ReturnType::Type(_, ty) = &signature.output else {
        return None;
    };
    let Type::Path(path) = peel(ty) else {
        return None;
    };
    let (last, text) = (path.path.segments.last()?, spelling(ty));
    let may_be_alias = last.arguments.is_none() && !text.ends_with("Result");
    let is_nameable = !mentions(ty, &["impl"]) && !text.contains('\'');
    (is_nameable && (may_be_alias || text.contains("<bool") || last.ident == "bool")).then_some(ty)
}

/// `Has<T>` names what to ask of a row, and the function is given the answer, as a query's item is.
pub(super) fn take_has_as_bool(runtime: &Runtime, signature: &mut Signature, phase: &mut Phase) {
    fn replace(ty: &mut Type, with: &impl Fn(&Type) -> TokenStream) {
        match ty {
            Type::Paren(inner) => replace(&mut inner.elem, with),
            Type::Tuple(tuple) => tuple.elems.iter_mut().for_each(|ty| replace(ty, with)),
            _ if type_arguments(ty, "Has").len() == 1 => *ty = Type::Verbatim(with(ty)),
            _ => {}
        }
    }
    for input in &mut signature.inputs {
        if let FnArg::Typed(input) = input {
            replace(&mut input.ty, &|_| quote!(::core::primitive::bool));
        }
    }
    let private = &runtime.private;
    for param in phase
        .params
        .iter_mut()
        .filter(|param| param.text.contains("Has"))
    {
        replace(&mut param.ty, &|has| {
            spanning(quote!(#private::AsBool<#has>), has)
        });
        param.tokens = as_one(param.ty.to_token_stream());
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

fn elide(tokens: TokenStream, lifetimes: &[Ident]) -> TokenStream {
    rename_lifetimes(tokens, lifetimes, "_")
}
