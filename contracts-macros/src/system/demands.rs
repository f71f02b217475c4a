//! Asserts that a query's binding declares what the query demands.

use contracts_model::lints::UNDECLARED_COMPONENT;
use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::Type;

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
        let (private, kind) = (&self.runtime.private, self.param_trait(rows));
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
            } else {
                let ty = if has_gate {
                    self.gated(&param.ty)
                } else {
                    param.ty.to_token_stream()
                };
                assertions.extend(assert_met(
                    private,
                    quote!(<#ty as #kind>::Demands),
                    &param.ty,
                ));
            }
        }
        assertions
    }

    fn assert_terms(&self, binding: &Type, terms: &Type, assertions: &mut TokenStream) {
        match (peel(terms), &type_arguments(terms, "Or")[..]) {
            (Type::Tuple(tuple), _) | (_, &[Type::Tuple(tuple)]) => {
                for terms in &tuple.elems {
                    self.assert_terms(binding, terms, assertions);
                }
            }
            _ => {
                let (private, term) = (&self.runtime.private, spanning(self.gated(terms), terms));
                quote!(_ = #private::term_in_contract::<#term, #binding>;).to_tokens(assertions);
            }
        }
    }
}

/// A statement that fails, at the type that is `written`, unless its `demands` are met.
pub fn assert_met(private: &TokenStream, demands: TokenStream, written: &Type) -> TokenStream {
    let demands = spanning(demands, written);
    quote!(_ = #private::parameter_in_contract::<#demands>;)
}
