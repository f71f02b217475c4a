//! The type and const parameters of a system or a struct, as generated items need them.

use proc_macro2::{Ident, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::{GenericParam, Generics};

use crate::cfg;
use crate::errors::Errors;
use crate::tokens::regroup;

/// All are empty for an item that has no type or const parameter.
#[derive(Default)]
pub struct Parameters {
    /// With their bounds and no defaults, for an `impl<..>`.
    pub declared: Vec<TokenStream>,
    pub names: Vec<Ident>,
    /// The names of those that are types.
    pub types: Vec<Ident>,
    /// Those of the `where` clause.
    pub predicates: Vec<TokenStream>,
    /// With no bounds at all, for a type that only stands for the item.
    pub unbounded: Vec<TokenStream>,
}

impl Parameters {
    /// The item's lifetimes are left out, and become `'static` where a bound names them.
    pub fn of(generics: &Generics, errors: &mut Errors) -> Self {
        let lifetimes = lifetimes_of(generics);
        let lasting = |tokens: TokenStream| rename_lifetimes(tokens, &lifetimes, "static");
        let mut all = Self::default();
        for parameter in &generics.params {
            match parameter {
                GenericParam::Type(ty) if !cfg::is_disabled(&mut ty.attrs.clone(), errors) => {
                    let (name, colon, bounds) = (&ty.ident, ty.colon_token, &ty.bounds);
                    all.declared.push(lasting(quote!(#name #colon #bounds)));
                    all.unbounded.push(quote!(#name: ?::core::marker::Sized));
                    all.types.push(name.clone());
                    all.names.push(name.clone());
                }
                GenericParam::Const(value)
                    if !cfg::is_disabled(&mut value.attrs.clone(), errors) =>
                {
                    let (name, ty) = (&value.ident, &value.ty);
                    all.declared.push(quote!(const #name: #ty));
                    all.unbounded.push(quote!(const #name: #ty));
                    all.names.push(name.clone());
                }
                _ => {}
            }
        }
        if let Some(clause) = generics.where_clause.as_ref().filter(|_| !all.is_empty()) {
            let predicates = clause.predicates.iter().map(ToTokens::to_token_stream);
            all.predicates.extend(predicates.map(lasting));
        }
        all
    }

    pub fn is_empty(&self) -> bool {
        self.names.is_empty()
    }

    /// The predicates, and that each type is `'static`.
    pub fn static_bounds(&self) -> Vec<TokenStream> {
        let lasting = self.types.iter().map(|name| quote!(#name: 'static));
        lasting.chain(self.predicates.iter().cloned()).collect()
    }

    /// Gives a type parameter more bounds where it is declared. With a `where` clause that the
    /// user did not write, rustc would misplace its suggestion of a missing bound.
    pub fn restrict(&mut self, name: &str, bounds: TokenStream) {
        let Some(position) = self.names.iter().position(|each| each == name) else {
            return;
        };
        let mut written = self.declared[position].clone().into_iter();
        let (name, _colon) = (written.next(), written.next());
        self.declared[position] = quote!(#name: #bounds + #(#written)*);
    }

    /// `::<A, B>`, or nothing.
    pub fn arguments(&self) -> Option<TokenStream> {
        let names = &self.names;
        (!self.is_empty()).then(|| quote!(::<#(#names),*>))
    }

    /// A type with no size that uses each type parameter, and is `Send` and `Sync`.
    pub fn phantom(&self) -> TokenStream {
        let types = &self.types;
        quote!(::core::marker::PhantomData<fn() -> (#(*const #types,)*)>)
    }
}

pub fn lifetimes_of(generics: &Generics) -> Vec<Ident> {
    let lifetimes = generics.lifetimes();
    lifetimes.map(|each| each.lifetime.ident.clone()).collect()
}

pub fn rename_lifetimes(tokens: TokenStream, lifetimes: &[Ident], new: &str) -> TokenStream {
    if lifetimes.is_empty() {
        return tokens;
    }
    let mut after_quote = false;
    let renamed = tokens.into_iter().map(|token| {
        let is_quote = matches!(&token, TokenTree::Punct(punct) if punct.as_char() == '\'');
        match (std::mem::replace(&mut after_quote, is_quote), token) {
            (true, TokenTree::Ident(name)) if lifetimes.contains(&name) => {
                Ident::new(new, name.span()).into()
            }
            (_, TokenTree::Group(group)) => {
                regroup(&group, rename_lifetimes(group.stream(), lifetimes, new))
            }
            (_, other) => other,
        }
    });
    renamed.collect()
}
