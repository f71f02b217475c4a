//! Writes a system's descriptor, and the call that prepares it.

use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, format_ident, quote};

use super::Form;
use super::rows::Rows;
use super::signature::{Param, Phase};
use crate::runtime::Runtime;
use crate::site::Site;
use crate::tokens::{name_of, nested_pairs, spanning};
use crate::waiver::Waivers;

pub(super) struct System<'a> {
    pub runtime: &'a Runtime,
    /// The type that stands for the system.
    pub ty: TokenStream,
    pub name: Ident,
    pub waivers: Waivers,
    pub site: Site,
    pub calls: String,
}

impl System<'_> {
    /// `phases` is an expression for their descriptors, and `build` the body that prepares them.
    pub fn implement(&self, phases: TokenStream, build: TokenStream) -> TokenStream {
        let Self {
            runtime, ty, calls, ..
        } = self;
        let private = &runtime.private;
        let (name, site) = (name_of(&self.name), self.site.describe(private));
        let waivers = self.waivers.descriptors(runtime, &self.site);
        let gate = runtime.own_name("Gate");
        let submit = runtime.submit("System", quote!(<#ty as #private::System>::__DESC));
        runtime.without_deprecation(quote! {
            unsafe impl #private::System for #ty {
                const __DESC: &'static #private::SystemDesc = &#private::SystemDesc {
                    name: #name,
                    site: #site,
                    id: #private::TypeId::of::<Self>(),
                    phases: #phases,
                    calls: #calls,
                    waivers: #waivers,
                    runtime: &#private::SystemData(<Self as #private::System>::__build),
                };

                fn __build(__context: &mut #private::PrepareContext<'_>) -> #private::Runner {
                    type #gate = #private::Gate<{ <#ty as #private::System>::__DESC.phases.len() }>;
                    #build
                }
            }
            #submit
        })
    }

    /// After an error: something that a manifest can list, and that has nothing to check.
    pub fn stub(&self) -> TokenStream {
        self.implement(quote!(&[]), quote!(::core::unreachable!()))
    }

    /// The descriptor is where each parameter's type is checked, at its own span. Elsewhere types
    /// go through a gate on it, so that a mistake is reported once.
    pub fn gated(&self, ty: impl ToTokens) -> TokenStream {
        let (private, gate) = (&self.runtime.private, self.runtime.own_name("Gate"));
        quote!(<#gate as #private::Open<#ty>>::Type)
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
                form: Form::Each,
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
                written,
                ty,
            } = param;
            let span = self.site.span(written);
            let mut access = quote!(<#ty as #kind>::ACCESS);
            if rows.is_some_and(|rows| rows.partitioned) {
                let param = spanning(quote!(<#ty as #kind>::Param), ty);
                access = quote!({ #private::partitionable::<#param>(); #access });
            }
            quote!(#private::ParamDesc {
                name: #name,
                text: #text,
                span: #span,
                access: #access,
            })
        });
        let (name, params) = (name_of(&phase.name), query.into_iter().chain(params));
        quote!(#private::PhaseDesc { name: #name, params: &[#(#params),*] })
    }

    fn describe_rows(&self, phase: &Phase, rows: &Rows, kind: &TokenStream) -> TokenStream {
        let Runtime {
            public, private, ..
        } = self.runtime;
        let Rows {
            binding,
            arguments,
            text,
            ..
        } = rows;
        let span = self.site.span(arguments);
        let types = phase.params.iter().map(|param| &param.ty);
        let filter = rows.filter.as_ref().map_or(
            quote!(#private::Terms::NONE),
            |filter| quote!(<#filter as #private::RowFilter<#binding>>::TERMS),
        );
        quote!(#private::ParamDesc {
            name: "",
            text: #text,
            span: #span,
            access: #private::Access::of_rows(
                <#binding as #public::Archetype>::__DESC,
                &[#(<#types as #kind>::TERMS),*],
                #filter,
            ),
        })
    }
}
