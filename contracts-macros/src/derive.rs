//! `#[derive(Component)]`, `#[derive(Resource)]` and `#[derive(Message)]`.

use proc_macro2::TokenStream;
use quote::quote;
use syn::{DeriveInput, parse_quote};

use crate::errors::Errors;
use crate::history::{Stored, Subject};
use crate::indexed::Indexed;
use crate::input::Input;
use crate::runtime::Runtime;
use crate::site::Site;
use crate::tokens::generated;
use crate::waiver::Waivers;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Component,
    Resource,
    Message,
}

#[derive(Default)]
struct Options {
    tracked: bool,
    sparse: bool,
    indexed: Option<Indexed>,
    runtime: Option<syn::Path>,
}

impl Options {
    fn parse(kind: Kind, input: &DeriveInput, errors: &mut Errors) -> Self {
        let (helper, known) = match kind {
            Kind::Component => (
                "component",
                "`tracked`, `sparse`, `indexed`, `relation` or `crate = path`",
            ),
            Kind::Resource => ("resource", "`crate = path`"),
            Kind::Message => ("message", "`crate = path`"),
        };
        let mut options = Self::default();
        for attribute in input
            .attrs
            .iter()
            .filter(|attribute| attribute.path().is_ident(helper))
        {
            errors.ok(attribute.parse_nested_meta(|option| {
                let name = option.path.get_ident().map(ToString::to_string);
                match (kind, name.as_deref()) {
                    (Kind::Component, Some("tracked")) => options.tracked = true,
                    (Kind::Component, Some("sparse")) => options.sparse = true,
                    (Kind::Component, Some("indexed" | "relation")) => {
                        Indexed::parse(&option, &mut options.indexed)?;
                    }
                    (Kind::Component, Some(flag @ ("cascade" | "acyclic"))) => {
                        return Err(option.error(format!(
                            "`{flag}` is an option of a relation: write `relation({flag})`"
                        )));
                    }
                    (_, Some("crate")) => options.runtime = Some(option.value()?.parse()?),
                    _ => {
                        return Err(
                            option.error(format!("unknown option of a {helper}: expected {known}"))
                        );
                    }
                }
                Ok(())
            }));
        }
        options
    }
}

pub fn expand(kind: Kind, item: TokenStream) -> TokenStream {
    let mut errors = Errors::default();
    let mut seen = Input::default();
    let output = errors
        .ok(syn::parse2(seen.item(item)))
        .map(|input| implement(kind, input, seen, &mut errors));
    errors.before(output.unwrap_or_default())
}

fn implement(kind: Kind, mut input: DeriveInput, seen: Input, errors: &mut Errors) -> TokenStream {
    let Options {
        tracked,
        sparse,
        indexed,
        runtime,
    } = Options::parse(kind, &input, errors);
    let runtime = Runtime::new(runtime, seen);
    let Runtime {
        public, private, ..
    } = &runtime;
    let subject = match kind {
        Kind::Component => Subject::Component,
        Kind::Resource => Subject::Resource,
        Kind::Message => Subject::Message,
    };
    let stored = Stored::take(&mut input.attrs, subject, errors);
    let is_generic = !input.generics.params.is_empty();
    if is_generic {
        let bound = parse_quote!(Self: ::core::marker::Send + ::core::marker::Sync + 'static);
        input.generics.make_where_clause().predicates.push(bound);
    }
    // rustc does not warn of a deprecated name that a derive wrote.
    if runtime.input.has_deprecation {
        input.ident = generated(&input.ident);
    }
    let indexed = indexed.and_then(|indexed| indexed.implement(&runtime, &mut input, errors));
    let (indexed, indexed_impls) = indexed.unzip();
    let name = &input.ident;
    let (parameters, arguments, bounds) = input.generics.split_for_impl();
    let target = quote!(for #name #arguments #bounds);
    let items = match kind {
        Kind::Component => {
            let marker = tracked.then(
                || quote!(unsafe impl #parameters #public::Tracked #target { type __Sealed = (); }),
            );
            let tracked = tracked.then(|| {
                quote!(
                    const __TRACKED: ::core::primitive::bool = true;
                )
            });
            let sparse = sparse.then(|| {
                quote!(
                    const __SPARSE: ::core::primitive::bool = true;
                )
            });
            let definition = runtime.component_definition(name, is_generic);
            let stored = stored.data(&runtime, &input, subject);
            quote! {
                #[automatically_derived]
                unsafe impl #parameters #public::Component #target {
                    type __Checked = ();
                    #definition
                    #tracked
                    #sparse
                    #indexed
                }
                #marker
                #indexed_impls
                #stored
            }
        }
        Kind::Resource => {
            let ty = runtime.type_desc(name, is_generic);
            let stored = stored.data(&runtime, &input, subject);
            quote! {
                #[automatically_derived]
                unsafe impl #parameters #public::Resource #target {
                    const __TYPE: &'static #private::TypeDesc = &#ty;
                }
                #stored
            }
        }
        Kind::Message => {
            let waivers = Waivers::take(&mut input.attrs, false, errors);
            let waivers = waivers.descriptors(&runtime, &Site::of(name));
            let submit = runtime.submit("Message", || quote!(<#name as #public::Message>::__DESC));
            let submit = submit.filter(|_| !is_generic);
            let definition = runtime.definition(name, is_generic);
            let stored = stored.message(&runtime);
            quote! {
                #[automatically_derived]
                unsafe impl #parameters #public::Message #target {
                    const __DESC: &'static #private::MessageDesc = &#private::MessageDesc {
                        ty: <Self as #public::Message>::__DEFINITION.ty,
                        waivers: #waivers,
                        runtime: <Self as #public::Message>::__RUNTIME,
                    };
                    #stored
                    #definition
                }
                #submit
            }
        }
    };
    // Only the bounds of a generic type, and a relation's field, are repeated as the user wrote them.
    match is_generic || indexed.is_some() {
        true => runtime.without_deprecation(items),
        false => items,
    }
}
