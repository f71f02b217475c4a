//! `#[derive(Bundle)]` and `#[derive(SystemParam)]`: a struct that counts as its fields.

mod bundle;
mod param;

use proc_macro2::{Ident, Span, TokenStream};
use quote::{format_ident, quote};
use syn::{Data, DeriveInput, Type};

use crate::errors::Errors;
use crate::generics::{Parameters, lifetimes_of};
use crate::input::Input;
use crate::parts::Field;
use crate::runtime::Runtime;
use crate::tokens::{generated, mentions, packed, spelling};

#[derive(Clone, Copy)]
pub enum Kind {
    Bundle,
    SystemParam,
}

impl Kind {
    fn name(self) -> &'static str {
        match self {
            Self::Bundle => "Bundle",
            Self::SystemParam => "SystemParam",
        }
    }

    fn owns(self, attribute: &syn::Attribute) -> bool {
        attribute.path().is_ident(match self {
            Self::Bundle => "bundle",
            Self::SystemParam => "system_param",
        })
    }
}

struct Group<'r> {
    runtime: &'r Runtime,
    name: Ident,
    /// The name with the user's own span.
    written_name: Ident,
    lifetimes: Vec<Ident>,
    generics: Parameters,
    fields: Vec<Field>,
    /// After an error it has no fields, and is implemented only so that its uses add no errors.
    is_refused: bool,
}

impl Group<'_> {
    /// Whether a field's type may depend on a type or const parameter. A macro's could.
    fn is_generic(&self, ty: &Type) -> bool {
        let names: Vec<_> = self.generics.names.iter().map(Ident::to_string).collect();
        let words: Vec<_> = names.iter().map(String::as_str).chain(["Self"]).collect();
        mentions(ty, &words) || (!names.is_empty() && spelling(ty).contains('!'))
    }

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
    let output = input.map(|input| {
        let runtime = Runtime::new(crate_path(kind, &input, &mut errors), seen);
        let group = parse(kind, &runtime, input, &mut errors);
        let items = match kind {
            Kind::Bundle => bundle::implement(&group),
            Kind::SystemParam => param::implement(&group),
        };
        runtime.without_deprecation(items)
    });
    errors.before(output.unwrap_or_default())
}

/// The `crate = path` in the derive's own attribute.
fn crate_path(kind: Kind, input: &DeriveInput, errors: &mut Errors) -> Option<syn::Path> {
    let mut path = None;
    for attribute in input.attrs.iter().filter(|each| kind.owns(each)) {
        errors.ok(attribute.parse_nested_meta(|option| {
            if !option.path.is_ident("crate") {
                return Err(option.error("unknown option: expected `crate = path`"));
            }
            path = Some(option.value()?.parse()?);
            Ok(())
        }));
    }
    path
}

fn parse<'r>(
    kind: Kind,
    runtime: &'r Runtime,
    input: DeriveInput,
    errors: &mut Errors,
) -> Group<'r> {
    let fields = fields(kind, &input, errors);
    let mut group = Group {
        runtime,
        name: generated(&input.ident),
        written_name: input.ident,
        lifetimes: lifetimes_of(&input.generics),
        generics: Parameters::of(&input.generics, errors),
        fields,
        is_refused: false,
    };
    match kind {
        Kind::Bundle => bundle::validate(&group, errors),
        Kind::SystemParam => param::validate(&group, errors),
    }
    if !errors.is_empty() {
        group.is_refused = true;
        group.fields.clear();
    }
    group
}

fn fields(kind: Kind, input: &DeriveInput, errors: &mut Errors) -> Vec<Field> {
    let (derive, name) = (kind.name(), &input.ident);
    let Data::Struct(data) = &input.data else {
        let why = "which always has all of its fields";
        errors.at(
            name,
            format!("`#[derive({derive})]` goes on a struct, {why}"),
        );
        return Vec::new();
    };
    if let Some(attribute) = packed(&input.attrs) {
        let why = format!("`#[derive({derive})]` borrows its fields");
        errors.at(attribute, format!("`{name}` cannot be packed: {why}"));
    }
    let on_fields = data.fields.iter().flat_map(|field| &field.attrs);
    for attribute in on_fields.filter(|each| kind.owns(each)) {
        errors.at(attribute, "a field has no options: each one counts");
    }
    let fields = data.fields.members().zip(&data.fields);
    let fields = fields.map(|(member, field)| Field {
        member,
        ty: field.ty.clone(),
    });
    fields.collect()
}
