//! `#[derive(Bundle)]` and `#[derive(SystemParam)]`: a struct that counts as its fields.

mod bundle;
mod param;

use proc_macro2::{Ident, Span, TokenStream};
use quote::{format_ident, quote};
use syn::{Data, DeriveInput};

use crate::errors::Errors;
use crate::generics::{Parameters, lifetimes_of};
use crate::input::Input;
use crate::parts::Field;
use crate::runtime::Runtime;
use crate::tokens::generated;

#[derive(Clone, Copy)]
pub enum Kind {
    Bundle,
    SystemParam,
}

struct Group {
    runtime: Runtime,
    name: Ident,
    lifetimes: Vec<Ident>,
    generics: Parameters,
    fields: Vec<Field>,
}

impl Group {
    /// A variable for each field.
    fn variables(&self, prefix: &str) -> Vec<Ident> {
        let name = |position| format_ident!("__{prefix}{position}", span = Span::mixed_site());
        (0..self.fields.len()).map(name).collect()
    }

    /// The struct as a pattern or as an expression, with these for its fields.
    fn with_fields(&self, values: impl IntoIterator<Item: quote::ToTokens>) -> TokenStream {
        let (name, values) = (&self.name, values.into_iter());
        let members = self.fields.iter().map(|field| &field.member);
        quote!(#name { #(#members: #values),* })
    }
}

pub fn expand(kind: Kind, item: TokenStream) -> TokenStream {
    let mut errors = Errors::default();
    let mut seen = Input::default();
    let input = errors.ok(syn::parse2(seen.item(item)));
    let group = input.and_then(|input| parse(kind, input, seen, &mut errors));
    let output = group.map(|group| {
        let items = match kind {
            Kind::Bundle => bundle::implement(&group, &mut errors),
            Kind::SystemParam => param::implement(&group, &mut errors),
        };
        group.runtime.without_deprecation(items)
    });
    errors.before(output.unwrap_or_default())
}

fn parse(kind: Kind, input: DeriveInput, seen: Input, errors: &mut Errors) -> Option<Group> {
    let (derive, helper) = match kind {
        Kind::Bundle => ("Bundle", "bundle"),
        Kind::SystemParam => ("SystemParam", "system_param"),
    };
    let mut path = None;
    for attribute in input
        .attrs
        .iter()
        .filter(|each| each.path().is_ident(helper))
    {
        errors.ok(attribute.parse_nested_meta(|option| {
            if !option.path.is_ident("crate") {
                return Err(option.error("unknown option: expected `crate = path`"));
            }
            path = Some(option.value()?.parse()?);
            Ok(())
        }));
    }
    let Data::Struct(data) = input.data else {
        let message =
            format!("`#[derive({derive})]` goes on a struct, which always has all of its fields");
        errors.at(input.ident, message);
        return None;
    };
    let on_fields = data.fields.iter().flat_map(|field| &field.attrs);
    for attribute in on_fields.filter(|each| each.path().is_ident(helper)) {
        errors.at(attribute, "a field has no options: each one counts");
    }
    let fields = data.fields.members().zip(&data.fields);
    let fields = fields.map(|(member, field)| Field {
        member,
        ty: field.ty.clone(),
    });
    Some(Group {
        runtime: Runtime::new(path, seen),
        name: generated(&input.ident),
        lifetimes: lifetimes_of(&input.generics),
        generics: Parameters::of(&input.generics, errors),
        fields: fields.collect(),
    })
}
