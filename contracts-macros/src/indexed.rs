//! `#[component(indexed)]` and `#[component(relation)]`.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::meta::ParseNestedMeta;
use syn::{Data, DeriveInput, Member, Path, Type, parse_quote};

use crate::errors::Errors;
use crate::runtime::Runtime;
use crate::tokens::spanning;

pub struct Indexed {
    /// The word `indexed` or `relation`, for errors to point at.
    option: Path,
    relation: Option<Relation>,
}

#[derive(Default)]
struct Relation {
    cascade: bool,
    acyclic: bool,
}

impl Indexed {
    /// Reads the option into `indexed`, which may hold an earlier one. After an error it holds what
    /// was most likely meant, so that no second error follows.
    pub fn parse(option: &ParseNestedMeta<'_>, indexed: &mut Option<Self>) -> syn::Result<()> {
        let is_repeated = indexed.is_some();
        let Self { relation, .. } = indexed.get_or_insert_with(|| Self {
            option: option.path.clone(),
            relation: None,
        });
        if option.path.is_ident("relation") {
            relation.get_or_insert_default();
        }
        if is_repeated {
            return Err(option.error(
                "give one of `indexed` and `relation`, once: a relation is indexed by its handle",
            ));
        }
        if option.input.is_empty() || option.input.peek(syn::Token![,]) {
            return Ok(());
        }
        let Some(relation) = relation else {
            return Err(option.error("`indexed` takes no options: write `#[component(indexed)]`"));
        };
        option.parse_nested_meta(|inner| {
            match inner.path.get_ident().map(ToString::to_string).as_deref() {
                Some("cascade") => relation.cascade = true,
                Some("acyclic") => relation.acyclic = true,
                _ => {
                    return Err(inner
                        .error("unknown option of a relation: expected `cascade` or `acyclic`"));
                }
            }
            Ok(())
        })
    }

    /// Returns a constant for the `Component` impl, and further impls. A generic type gets the bounds
    /// that they need.
    pub fn implement(
        self,
        runtime: &Runtime,
        input: &mut DeriveInput,
        errors: &mut Errors,
    ) -> Option<(TokenStream, TokenStream)> {
        let Runtime {
            public, private, ..
        } = runtime;
        let (key, get_key, data) = match &self.relation {
            None => {
                if !input.generics.params.is_empty() {
                    let bounds = &mut input.generics.make_where_clause().predicates;
                    bounds.push(parse_quote!(Self: #private::KeyValue));
                }
                let this = spanning(quote!(Self), &self.option);
                (quote!(Self), quote!(self), quote!(by_value::<#this>()))
            }
            Some(Relation { cascade, acyclic }) => {
                let (member, ty) = self.only_field(input, errors)?;
                (
                    ty.to_token_stream(),
                    quote!(&self.#member),
                    quote!(relation::<Self, #ty>(#cascade, #acyclic)),
                )
            }
        };
        let (name, (parameters, arguments, bounds)) =
            (&input.ident, input.generics.split_for_impl());
        let target = quote!(for #name #arguments #bounds);
        let is_acyclic = self.relation.is_some_and(|relation| relation.acyclic);
        let acyclic =
            is_acyclic.then(|| quote!(unsafe impl #parameters #public::Acyclic #target {}));
        let constant = quote! {
            const __INDEXED: ::core::option::Option<#private::IndexData> =
                ::core::option::Option::Some(#private::IndexData::#data);
        };
        let impls = quote! {
            #[automatically_derived]
            unsafe impl #parameters #public::Indexed #target {
                type Key = #key;

                #[inline]
                fn __key(&self) -> &Self::Key { #get_key }
            }
            #acyclic
        };
        Some((constant, impls))
    }

    fn only_field(&self, input: &DeriveInput, errors: &mut Errors) -> Option<(Member, Type)> {
        if let Data::Struct(data) = &input.data
            && data.fields.len() == 1
        {
            return data
                .fields
                .members()
                .zip(&data.fields)
                .map(|(member, field)| (member, field.ty.clone()))
                .next();
        }
        let name = &input.ident;
        errors.at(
            &self.option,
            format!("a relation is a struct whose one field is a handle: write `struct {name}(Entity<dyn Archetype>);`, and keep other data in another component"),
        );
        None
    }
}
