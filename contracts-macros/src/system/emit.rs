//! Writes a system's descriptor, and the call that prepares it.

use proc_macro2::{Group, Ident, Punct, Spacing, Span, TokenStream};
use quote::{TokenStreamExt, quote};
use syn::Type;

use super::Form;
use super::rows::Rows;
use super::signature::{Param, Phase};
use crate::generics::Parameters;
use crate::runtime::Runtime;
use crate::site::Site;
use crate::tokens::{as_one, name_of, nested_pairs, spanning, word};
use crate::waiver::Waivers;

pub(super) struct System<'a> {
    pub runtime: &'a Runtime,
    /// The type that stands for the system.
    pub ty: Group,
    pub name: Ident,
    pub waivers: Waivers,
    pub site: Site,
    pub calls: String,
    pub generics: Parameters,
    pub is_condition: bool,
}

impl System<'_> {
    /// `phases` is the runtime's `Phases`, and `build` the body that prepares them.
    pub fn implement(&self, phases: TokenStream, build: TokenStream) -> TokenStream {
        let Self {
            runtime,
            ty,
            generics,
            ..
        } = self;
        let private = &runtime.private;
        let (kind, method) = match self.is_condition {
            true => (word("Condition"), word("__condition")),
            false => (word("System"), word("__step")),
        };
        let name = name_of(&self.name);
        let mut items = if generics.is_empty() {
            let (site, calls) = (self.site.arguments(), &self.calls);
            let waivers = self.waivers.added(runtime, &self.site);
            let submit = runtime.submit("System", || quote!(<#ty as #private::#kind>::__DESC));
            // `__build` is no closure, so that it is compiled in this crate and with its settings.
            quote! {
                unsafe impl #private::#kind for #ty {
                    const __DESC: &'static #private::SystemDesc =
                        &#phases.#method::<Self>(#name, #site, #calls) #waivers;

                    fn __build(__context: &mut #private::PrepareContext<'_>) -> #private::Runner {
                        #build
                    }
                }
                #submit
            }
        } else {
            // Generic code can have no gate. But within one body, rustc reports a bound that fails
            // at one place only once, so the descriptor holds the code that prepares the system.
            let data = quote!(&#private::SystemData(|__context| { #build }));
            let descriptor = self.generic_descriptor(&name, quote!(Self), phases, data);
            let (declared, predicates) = (&generics.declared, &generics.predicates);
            let keyword = (!predicates.is_empty()).then(|| quote!(where));
            let submit = self.submit_generic();
            quote! {
                unsafe impl<#(#declared),*> #private::#kind for #ty #keyword #(#predicates),* {
                    const __DESC: &'static #private::SystemDesc = #descriptor.instance::<Self>();
                }
                #submit
            }
        };
        if self.is_condition {
            items.extend(self.refuse_as_step());
        }
        runtime.without_deprecation(items)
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
    fn generic_descriptor(
        &self,
        name: &str,
        identity: TokenStream,
        phases: TokenStream,
        data: TokenStream,
    ) -> TokenStream {
        let (site, calls) = (self.site.arguments(), &self.calls);
        let waivers = self.waivers.added(self.runtime, &self.site);
        let condition = self.is_condition.then(|| quote!(.condition()));
        quote! {
            &#phases.__with_data::<#identity>(#name, #site, #calls, #data) #condition #waivers
        }
    }

    /// Tells the checker of a generic system, as one with no phases. It meets the instantiations in
    /// the lists that have them.
    fn submit_generic(&self) -> Option<TokenStream> {
        let names: Vec<_> = self.generics.names.iter().map(name_of).collect();
        let name = format!("{}<{}>", name_of(&self.name), names.join(", "));
        let unique = self.runtime.own_name("Generic");
        let descriptor =
            self.generic_descriptor(&name, quote!(#unique), self.no_phases(), quote!(&()));
        let submit = self.runtime.submit("System", || descriptor)?;
        Some(quote!(const _: () = { enum #unique {} #submit };))
    }

    /// After an error: something that a manifest can list, and that has nothing to check.
    pub fn stub(&self) -> TokenStream {
        self.implement(self.no_phases(), quote!(::core::unreachable!()))
    }

    fn no_phases(&self) -> TokenStream {
        let private = &self.runtime.private;
        quote!(#private::Phases([]))
    }

    /// What comes before the name of the runtime's function that prepares a phase.
    ///
    /// The descriptor is where each parameter's type is checked, at its own span. So that a mistake
    /// is reported once, this is a chain that starts from a gate on the descriptor, and has the
    /// assertions in it: see the runtime's `Contract`. In generic code it is just a path.
    pub fn receiver(&self, phase: &Phase, rows: Option<&Rows>) -> TokenStream {
        let private = &self.runtime.private;
        if !self.generics.is_empty() {
            return quote!(#private::);
        }
        let mut chain = quote!(#private::Gated::<{ Self::__GATE }>::START);
        self.assert_in_chain(phase, rows, &mut chain);
        chain.append(Punct::new('.', Spacing::Alone));
        chain
    }

    /// The binding and the filter of the rows, as type arguments.
    pub fn row_arguments(&self, rows: &Rows) -> TokenStream {
        let (runtime, binding) = (self.runtime, &rows.binding);
        let Runtime {
            public, private, ..
        } = runtime;
        let filter = rows.filter.as_ref();
        if self.generics.is_empty() {
            return match filter {
                Some(filter) => quote!(#binding, #filter),
                None => quote!(#binding, ()),
            };
        }
        let tag = quote!(<#binding as #public::Archetype>::Tag);
        let filter = filter.map_or_else(
            || quote!(()),
            |filter| {
                let demands = quote!(<#filter as #private::RowFilter<#binding>>::Demands);
                runtime.after(demands, filter, filter)
            },
        );
        let binding = runtime.after(tag, binding, binding);
        quote!(#binding, #filter)
    }

    /// The type of a phase's parameters, the closure's pattern for them, and their names.
    pub fn arguments(&self, phase: &Phase, rows: Option<&Rows>) -> (Group, Group, Vec<Ident>) {
        let name = |position| Ident::new(&format!("__{position}"), Span::mixed_site());
        let names: Vec<_> = (0..phase.params.len()).map(name).collect();
        let params = phase.params.iter();
        let types = match self.generics.is_empty() {
            true => nested_pairs(params.map(|param| &param.tokens)),
            false => nested_pairs(params.map(|param| self.checked_param(&param.ty, rows))),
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

    /// The descriptors of a phase's parameters, with commas between them.
    pub fn describe_params(&self, phase: &Phase, rows: Option<&Rows>) -> TokenStream {
        let (private, kind) = (&self.runtime.private, as_one(self.param_trait(rows)));
        let constant = word(if rows.is_some() { "REACH" } else { "ACCESS" });
        let is_checked = rows.is_some_and(|rows| rows.partitioned) && self.generics.is_empty();
        let params = &phase.params;
        let types = params.iter().map(|param| &param.tokens);
        let names = params.iter().map(|param| &param.name);
        let texts = params.iter().map(|param| &param.text);
        let spans = params
            .iter()
            .map(|param| self.site.span_of_tokens(&param.written));
        if !is_checked {
            return quote!(#(<#types as #kind>::#constant.param(#names, #texts, #spans),)*);
        }
        let rests = params
            .iter()
            .map(|Param { ty, .. }| spanning(quote!(<#ty as #kind>::Param), ty));
        quote!(#(
            { #private::partitionable::<#rests, _>(); <#types as #kind>::#constant }
                .param(#names, #texts, #spans),
        )*)
    }

    /// The runtime's `Phases` for a function.
    pub fn describe_function(&self, phase: &Phase, rows: Option<&Rows>) -> TokenStream {
        let Runtime {
            public, private, ..
        } = self.runtime;
        let (name, params) = (name_of(&phase.name), self.describe_params(phase, rows));
        let Some(Rows {
            binding,
            filter,
            arguments,
            text,
            ..
        }) = rows
        else {
            return quote!(#private::Phases::one(#name, &[#params]));
        };
        let span = self.site.span(arguments);
        let filter = filter.iter();
        quote! {
            #private::Written::new([#params])
                .__over(<#binding as #public::Archetype>::__DESC, #text, #span)
                #(.filter(<#filter as #private::RowFilter<#binding>>::TERMS))*
                .__phase(#name)
        }
    }
}
