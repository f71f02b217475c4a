//! Asserts that a query's binding declares what the query demands.

use contracts_model::lints::UNDECLARED_COMPONENT;
use proc_macro2::TokenStream;
use quote::quote;
use syn::Type;

use super::Form;
use super::emit::System;
use super::rows::Rows;
use super::signature::Phase;
use crate::runtime::is_checker_build;
use crate::tokens::{peel, spanning, type_arguments};

impl System<'_> {
    /// Statements whose errors point at the user's term, or at the parameter if it is an alias.
    pub fn assert_demands(&self, phase: &Phase, rows: Option<&Rows>) -> TokenStream {
        let mut assertions = TokenStream::new();
        if is_checker_build() || self.waivers.allow(UNDECLARED_COMPONENT) {
            return assertions;
        }
        let private = &self.runtime.private;
        // Without a gate, a single term that is no term at all would get a second error.
        let has_gate = self.generics.is_empty();
        if let Some(Rows {
            binding,
            filter: Some(filter),
            ..
        }) = rows
        {
            if has_gate {
                self.assert_terms(binding, filter, &mut assertions);
            } else {
                let demands = quote!(<#filter as #private::RowFilter<#binding>>::Demands);
                assertions.extend(assert_met(private, demands, filter));
            }
        }
        for param in &phase.params {
            if has_gate
                && let [binding @ Type::TraitObject(_), terms @ ..] =
                    &type_arguments(&param.ty, "Query")[..]
            {
                for terms in terms {
                    self.assert_terms(binding, terms, &mut assertions);
                }
            } else if has_gate {
                assertions.extend([self.assert_param(&param.ty, rows)]);
            } else {
                let (ty, kind) = (&param.ty, self.param_trait(rows));
                assertions.extend(assert_met(private, quote!(<#ty as #kind>::Demands), ty));
            }
        }
        assertions
    }

    /// For a system that has a gate. See the runtime's `Contract`.
    fn assert_param(&self, ty: &Type, rows: Option<&Rows>) -> TokenStream {
        let gate = self.runtime.own_name("Gate");
        match rows.map(|rows| (rows.form, &rows.binding)) {
            None => quote!(let _ = <#gate>::has_parameter::<#ty>;),
            Some((Form::Each, binding)) => quote!(let _ = <#gate>::has_row::<#ty, #binding>;),
            Some((_, binding)) => quote!(let _ = <#gate>::has_block::<#ty, #binding>;),
        }
    }

    fn assert_terms(&self, binding: &Type, terms: &Type, assertions: &mut TokenStream) {
        match (peel(terms), &type_arguments(terms, "Or")[..]) {
            (Type::Tuple(tuple), _) | (_, &[Type::Tuple(tuple)]) => {
                for terms in &tuple.elems {
                    self.assert_terms(binding, terms, assertions);
                }
            }
            _ => {
                let gate = self.runtime.own_name("Gate");
                assertions.extend([quote!(let _ = <#gate>::has_term::<#terms, #binding>;)]);
            }
        }
    }
}

/// A statement that fails, at the type that is `written`, unless its `demands` are met.
pub fn assert_met(private: &TokenStream, demands: TokenStream, written: &Type) -> TokenStream {
    let demands = spanning(demands, written);
    quote!(_ = #private::parameter_in_contract::<#demands>;)
}
