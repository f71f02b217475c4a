//! Writes a system's descriptor, and the call that prepares it.

use std::collections::BTreeSet;

use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, format_ident, quote};

use super::rows::Rows;
use super::signature::{Param, Phase};
use crate::attribute::Attribute;
use crate::runtime::Runtime;
use crate::tokens::{name_of, nested_pairs, spanning};
use crate::waiver::Waivers;

/// A system's signature is the framework's choice, and these lints would object to it.
pub(super) fn allowed_lints() -> TokenStream {
    quote!(#[allow(
        clippy::needless_pass_by_value,
        clippy::trivially_copy_pass_by_ref,
        clippy::too_many_arguments,
        clippy::type_complexity,
        clippy::unused_self
    )])
}

pub(super) struct System<'a> {
    pub runtime: &'a Runtime,
    /// The type that stands for the system.
    pub ty: TokenStream,
    pub name: Ident,
    pub waivers: Waivers,
    pub calls: BTreeSet<String>,
}

impl System<'_> {
    /// `phases` is an expression for their descriptors, and `build` the body that prepares them.
    pub fn implement(&self, phases: TokenStream, build: TokenStream) -> TokenStream {
        let Self { runtime, ty, .. } = self;
        let private = &runtime.private;
        let (name, site) = (name_of(&self.name), runtime.site(&self.name));
        let calls = self
            .calls
            .iter()
            .map(String::as_str)
            .collect::<Vec<_>>()
            .join(" ");
        let waivers = self.waivers.descriptors(runtime);
        let submit = runtime.submit("System", quote!(<#ty as #private::System>::__DESC));
        quote! {
            unsafe impl #private::System for #ty {
                const __DESC: &'static #private::SystemDesc = &#private::SystemDesc {
                    name: #name,
                    site: #site,
                    id: #private::TypeId::of::<Self>(),
                    phases: #phases,
                    calls: #calls,
                    waivers: #waivers,
                    build: <Self as #private::System>::__build,
                };

                fn __build(__setup: &mut #private::Setup<'_>) -> #private::Runner {
                    type __Gate = #private::Gate<{ <#ty as #private::System>::__DESC.phases.len() }>;
                    #build
                }
            }
            #submit
        }
    }

    /// After an error: something that a manifest can list, and that has nothing to check.
    pub fn stub(&self) -> TokenStream {
        self.implement(quote!(&[]), quote!(::core::unreachable!()))
    }

    /// The descriptor is where each parameter's type is checked, at its own span. Elsewhere types
    /// go through a gate on it, so that a mistake is reported once.
    pub fn gated(&self, ty: impl ToTokens) -> TokenStream {
        let private = &self.runtime.private;
        quote!(<__Gate as #private::Open<#ty>>::Type)
    }

    /// The type of a phase's parameters, the closure's pattern for them, and their names.
    pub fn arguments(&self, phase: &Phase) -> (TokenStream, TokenStream, Vec<Ident>) {
        let name = |position| format_ident!("__{position}", span = Span::mixed_site());
        let names: Vec<_> = (0..phase.params.len()).map(name).collect();
        let types = nested_pairs(phase.params.iter().map(|param| &param.ty));
        (self.gated(types), nested_pairs(&names), names)
    }

    /// The trait that the parameters implement.
    pub fn param_trait(&self, rows: Option<&Rows>) -> TokenStream {
        let private = &self.runtime.private;
        match rows {
            None => quote!(#private::SystemParam),
            Some(Rows {
                attribute: Attribute::Each,
                binding,
                ..
            }) => quote!(#private::RowParam<#binding>),
            Some(Rows { binding, .. }) => quote!(#private::BlockParam<#binding>),
        }
    }

    pub fn describe(&self, phase: &Phase, rows: Option<&Rows>) -> TokenStream {
        let (private, kind) = (&self.runtime.private, self.param_trait(rows));
        let query = rows.map(|rows| self.describe_rows(phase, rows, &kind));
        let params = phase.params.iter().map(|param| {
            let Param {
                name,
                text,
                extent,
                ty,
            } = param;
            let shareable = rows.filter(|rows| rows.partitioned).map(|_| {
                let param = spanning(quote!(<#ty as #kind>::Param), ty);
                quote!(#private::partitionable::<#param>();)
            });
            quote!(#private::ParamDesc {
                name: #name,
                text: #text,
                span: #extent,
                access: { #shareable <#ty as #kind>::ACCESS },
            })
        });
        let (name, params) = (name_of(&phase.name), query.into_iter().chain(params));
        quote!(#private::PhaseDesc { name: #name, params: &[#(#params),*] })
    }

    fn describe_rows(&self, phase: &Phase, rows: &Rows, kind: &TokenStream) -> TokenStream {
        let Runtime { public, private } = self.runtime;
        let Rows {
            binding,
            extent,
            text,
            ..
        } = rows;
        let types = phase.params.iter().map(|param| &param.ty);
        let filter = rows.filter.as_ref().map_or(
            quote!(#private::Terms::NONE),
            |filter| quote!(<#filter as #private::RowFilter<#binding>>::TERMS),
        );
        quote!(#private::ParamDesc {
            name: "",
            text: #text,
            span: #extent,
            access: #private::Access::Query(#private::QueryDesc {
                binding: <#binding as #public::Archetype>::__DESC,
                data: #private::Terms::All(&[#(<#types as #kind>::TERMS),*]),
                filter: #filter,
            }),
        })
    }
}
