//! `#[schedule]`.

use proc_macro2::TokenStream;
use quote::quote;
use syn::{Item, ItemStruct};

use crate::errors::Errors;
use crate::runtime::Runtime;
use crate::site::Site;
use crate::steps::{Steps, descriptors};
use crate::tokens::{name_of, stub};

/// The struct that a schedule or a manifest goes on.
pub fn parse_struct(kind: &str, item: TokenStream, errors: &mut Errors) -> Option<ItemStruct> {
    let Item::Struct(item) = errors.ok(syn::parse2(item))? else {
        errors.at_attribute(format!("`#[{kind}]` goes on a struct"));
        return None;
    };
    if !item.generics.params.is_empty() {
        errors.at(
            &item.generics,
            format!("the {kind} `{}` cannot be generic", item.ident),
        );
        return None;
    }
    Some(item)
}

pub fn expand(
    runtime: &Runtime,
    arguments: TokenStream,
    item: TokenStream,
    errors: &mut Errors,
) -> TokenStream {
    let (import, runtime) = runtime.abbreviated();
    let runtime = &runtime;
    let Runtime {
        public, private, ..
    } = runtime;
    let mut steps = Steps::default();
    let listed = steps.parse(runtime, arguments, errors);
    let Some(ItemStruct { ident, fields, .. }) = parse_struct("schedule", item.clone(), errors)
    else {
        return stub(item);
    };
    if let Some(step) = steps.types.iter().find(|step| step.is_ident(&ident)) {
        errors.at(
            step,
            format!("the schedule `{ident}` cannot be one of its own steps"),
        );
        return stub(item);
    }
    if !fields.is_empty() {
        errors.at(
            fields,
            format!("the schedule `{ident}` cannot have fields: resources belong to the manifest"),
        );
    }
    let site = Site::of(&ident);
    let entries = descriptors(runtime, &site, &listed);
    let (name, site) = (name_of(&ident), site.describe(private));
    let descriptor = quote!(<#ident as #public::Schedule>::__DESC);
    let submit = runtime.submit("Schedule", || descriptor.clone());
    let implementation = steps.scope(
        runtime,
        quote! {
            #import

            unsafe impl #public::Schedule for #ident {
                const __DESC: &'static #private::ScheduleDesc = &#private::ScheduleDesc {
                    name: #name,
                    site: #site,
                    id: #private::TypeId::of::<Self>(),
                    entries: &[#(#entries),*],
                };
            }

            unsafe impl #private::AsStep for #ident {
                const __STEP: #private::StepDesc = #private::StepDesc::Schedule(#descriptor);
            }

            #submit
        },
    );
    let implementation = runtime.without_deprecation(implementation);
    quote!(#item #implementation)
}
