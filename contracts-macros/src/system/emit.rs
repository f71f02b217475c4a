//! Writes a system's descriptor, and the call that prepares it.

use std::iter;

use proc_macro2::{Group, Ident, Span, TokenStream};
use quote::{ToTokens, quote};
use syn::Type;

use super::Form;
use super::rows::Rows;
use super::signature::{Param, Phase};
use crate::generics::Parameters;
use crate::runtime::Runtime;
use crate::site::Site;
use crate::tokens::{name_of, nested_pairs, reusable, spanning};
use crate::waiver::Waivers;

pub(super) struct System<'a> {
    pub runtime: &'a Runtime,
    /// The type that stands for the system.
    pub ty: TokenStream,
    pub name: Ident,
    pub waivers: Waivers,
    pub site: Site,
    pub calls: String,
    pub generics: Parameters,
    pub is_condition: bool,
}

impl System<'_> {
    /// `phases` lists their descriptors, and `build` the body that prepares them.
    pub fn implement(&self, phases: TokenStream, build: TokenStream) -> TokenStream {
        let Self {
            runtime,
            ty,
            generics,
            ..
        } = self;
        let private = &runtime.private;
        let kind = reusable(match self.is_condition {
            true => quote!(#private::Condition),
            false => quote!(#private::System),
        });
        let name = name_of(&self.name);
        let items = if generics.is_empty() {
            let (gate, gated) = (runtime.own_name("Gate"), runtime.own_name("T"));
            let data = quote!(&#private::SystemData(<Self as #kind>::__build));
            let descriptor = self.descriptor(&name, quote!(Self), phases, data);
            let submit = runtime.submit("System", quote!(<#ty as #kind>::__DESC));
            quote! {
                unsafe impl #kind for #ty {
                    const __DESC: &'static #private::SystemDesc = #descriptor;

                    fn __build(__context: &mut #private::PrepareContext<'_>) -> #private::Runner {
                        type #gate<#gated = #private::Contract> =
                            #private::Gated<{ <#ty as #kind>::__DESC.phases.len() }, #gated>;
                        #build
                    }
                }
                #submit
            }
        } else {
            // Generic code can have no gate. But within one body, rustc reports a bound that fails
            // at one place only once, so the descriptor holds the code that prepares the system.
            let data = quote!(&#private::SystemData(|__context| { #build }));
            let descriptor = self.descriptor(&name, quote!(Self), phases, data);
            let (declared, predicates) = (&generics.declared, &generics.predicates);
            let keyword = (!predicates.is_empty()).then(|| quote!(where));
            let submit = self.submit_generic();
            quote! {
                unsafe impl<#(#declared),*> #kind for #ty #keyword #(#predicates),* {
                    const __DESC: &'static #private::SystemDesc = #descriptor.instance::<Self>();
                }
                #submit
            }
        };
        let as_step = self.is_condition.then(|| self.refuse_as_step());
        runtime.without_deprecation(iter::once(items).chain(as_step).collect())
    }

    /// Gives a condition that is listed as a step its own message.
    fn refuse_as_step(&self) -> TokenStream {
        let (private, ty, unbounded) = (&self.runtime.private, &self.ty, &self.generics.unbounded);
        // With `for`, rustc leaves the bound alone until something needs it.
        quote! {
            unsafe impl<#(#unbounded),*> #private::System for #ty
            where for<'__never> ::core::primitive::bool: #private::NotAStep<Self> {
                const __DESC: &'static #private::SystemDesc = ::core::unreachable!();
            }
        }
    }

    /// See the runtime's `Answer`.
    pub fn pass_for_condition(&self, output: &Type) -> TokenStream {
        let (private, ty) = (&self.runtime.private, &self.ty);
        let (declared, predicates) = (&self.generics.declared, &self.generics.predicates);
        self.runtime.without_deprecation(quote! {
            unsafe impl<#(#declared),*> #private::Condition for #ty
            where #(#predicates,)* for<'__never> #output: #private::Answer {
                const __DESC: &'static #private::SystemDesc = <Self as #private::System>::__DESC;
            }
        })
    }

    /// `identity` is the type that stands for the system.
    fn descriptor(
        &self,
        name: &str,
        identity: TokenStream,
        phases: TokenStream,
        data: TokenStream,
    ) -> TokenStream {
        let (private, calls) = (&self.runtime.private, &self.calls);
        let site = self.site.arguments();
        let waivers = self.waivers.added(self.runtime, &self.site);
        let condition = self.is_condition.then(|| quote!(.condition()));
        quote! {
            &#private::SystemDesc::of::<#identity>(#name, #site, &[#phases], #calls, #data)
                #condition #waivers
        }
    }

    /// Tells the checker of a generic system, as one with no phases. It meets the instantiations in
    /// the lists that have them.
    fn submit_generic(&self) -> Option<TokenStream> {
        let names: Vec<_> = self.generics.names.iter().map(name_of).collect();
        let name = format!("{}<{}>", name_of(&self.name), names.join(", "));
        let unique = self.runtime.own_name("Generic");
        let descriptor = self.descriptor(&name, quote!(#unique), quote!(), quote!(&()));
        let submit = self.runtime.submit("System", descriptor)?;
        Some(quote!(const _: () = { enum #unique {} #submit };))
    }

    /// After an error: something that a manifest can list, and that has nothing to check.
    pub fn stub(&self) -> TokenStream {
        self.implement(quote!(), quote!(::core::unreachable!()))
    }

    /// The descriptor is where each parameter's type is checked, at its own span. Elsewhere types
    /// go through a gate on it, so that a mistake is reported once.
    pub fn gated(&self, ty: impl ToTokens) -> TokenStream {
        let gate = self.runtime.own_name("Gate");
        quote!(#gate<#ty>)
    }

    /// The binding and the filter of the rows, behind the gate.
    pub fn gated_rows(&self, rows: &Rows) -> (TokenStream, TokenStream) {
        let (runtime, binding) = (self.runtime, &rows.binding);
        let Runtime {
            public, private, ..
        } = runtime;
        let filter = rows.filter.as_ref();
        let (binding, filter) = if self.generics.is_empty() {
            (self.gated(binding), filter.map(|filter| self.gated(filter)))
        } else {
            let tag = quote!(<#binding as #public::Archetype>::Tag);
            let filter = filter.map(|filter| {
                let demands = quote!(<#filter as #private::RowFilter<#binding>>::Demands);
                runtime.after(demands, filter, filter)
            });
            (runtime.after(tag, binding, binding), filter)
        };
        (binding, filter.unwrap_or_else(|| quote!(())))
    }

    /// The type of a phase's parameters, the closure's pattern for them, and their names.
    pub fn arguments(
        &self,
        phase: &Phase,
        rows: Option<&Rows>,
    ) -> (TokenStream, Group, Vec<Ident>) {
        let name = |position| Ident::new(&format!("__{position}"), Span::mixed_site());
        let names: Vec<_> = (0..phase.params.len()).map(name).collect();
        let types = phase.params.iter().map(|param| &param.ty);
        let types = match self.generics.is_empty() {
            true => self.gated(nested_pairs(types)),
            false => nested_pairs(types.map(|ty| self.checked_param(ty, rows))).into_token_stream(),
        };
        (types, nested_pairs(&names), names)
    }

    /// Generic code can have no gate, so there each type waits for its own check.
    fn checked_param(&self, ty: &Type, rows: Option<&Rows>) -> TokenStream {
        let (private, kind) = (&self.runtime.private, self.param_trait(rows));
        let checked = match rows.is_some_and(|rows| rows.partitioned) {
            true => {
                let param = spanning(quote!(<#ty as #kind>::Param), ty);
                quote!(<#param as #private::Admitted<_>>::Checked)
            }
            false => quote!(<#ty as #kind>::Demands),
        };
        self.runtime.after(checked, ty, ty)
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
        let (private, kind) = (&self.runtime.private, reusable(self.param_trait(rows)));
        let mut params = rows.map_or_else(TokenStream::new, |rows| {
            self.describe_rows(phase, rows, &kind)
        });
        let is_partitioned = rows.is_some_and(|rows| rows.partitioned);
        for Param {
            name,
            text,
            written,
            ty,
        } in &phase.params
        {
            let span = self.site.span(written);
            let param = if is_partitioned && self.generics.is_empty() {
                let param = spanning(quote!(<#ty as #kind>::Param), ty);
                let access =
                    quote!({ #private::partitionable::<#param, _>(); <#ty as #kind>::ACCESS });
                quote!(#access.param(#name, #text, #span),)
            } else {
                quote!(<#ty as #kind>::ACCESS.param(#name, #text, #span),)
            };
            params.extend([param]);
        }
        let name = name_of(&phase.name);
        quote!(#private::PhaseDesc { name: #name, params: &[#params] })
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
        let filter = rows.filter.as_ref().map_or_else(
            || quote!(#private::Terms::NONE),
            |filter| quote!(<#filter as #private::RowFilter<#binding>>::TERMS),
        );
        quote! {
            #private::Access::of_rows(
                <#binding as #public::Archetype>::__DESC,
                &[#(<#types as #kind>::TERMS),*],
                #filter,
            )
            .param("", #text, #span),
        }
    }
}
