//! Asserts that a query's binding declares what the query demands.

use contracts_model::lints::UNDECLARED_COMPONENT;
use proc_macro2::{Delimiter, Group, Punct, Spacing, TokenStream};
use quote::{ToTokens, TokenStreamExt, quote};
use syn::Type;

use super::Form;
use super::emit::System;
use super::rows::Rows;
use super::signature::{Param, Phase};
use crate::runtime::is_checker_build;
use crate::tokens::{peel, spanning, type_arguments, word};

impl System<'_> {
    fn asserts_demands(&self) -> bool {
        !is_checker_build() && !self.waivers.allow(UNDECLARED_COMPONENT)
    }

    /// For a generic system: statements whose errors point at a parameter or at the filter. Without
    /// a gate, a single term that is no term at all would get a second error.
    pub fn assert_in_statements(&self, phase: &Phase, rows: Option<&Rows>) -> TokenStream {
        let mut assertions = TokenStream::new();
        if self.generics.is_empty() || !self.asserts_demands() {
            return assertions;
        }
        let (private, kind) = (&self.runtime.private, self.param_trait(rows));
        if let Some(Rows {
            binding,
            filter: Some(filter),
            ..
        }) = rows
        {
            let demands = quote!(<#filter as #private::RowFilter<#binding>>::Demands);
            assertions.extend(assert_met(private, demands, filter));
        }
        for Param { ty, .. } in &phase.params {
            assertions.extend(assert_met(private, quote!(<#ty as #kind>::Demands), ty));
        }
        assertions
    }

    /// For any other system: calls on the runtime's `Contract`, whose errors point at the user's
    /// term, or at the parameter if it is an alias.
    pub fn assert_in_chain(&self, phase: &Phase, rows: Option<&Rows>, chain: &mut TokenStream) {
        if !self.asserts_demands() {
            return;
        }
        if let Some(Rows {
            binding,
            filter: Some(filter),
            ..
        }) = rows
        {
            assert_terms(binding, filter, chain);
        }
        for Param { ty, tokens, .. } in &phase.params {
            match (&type_arguments(ty, "Query")[..], rows) {
                ([binding @ Type::TraitObject(_), terms @ ..], _) => {
                    for terms in terms {
                        assert_terms(binding, terms, chain);
                    }
                }
                (_, None) => call(chain, "has_parameter", tokens, None),
                (_, Some(Rows { form, binding, .. })) => {
                    let method = if *form == Form::Each {
                        "has_row"
                    } else {
                        "has_block"
                    };
                    call(chain, method, tokens, Some(binding));
                }
            }
        }
    }
}

fn assert_terms(binding: &Type, terms: &Type, chain: &mut TokenStream) {
    match (peel(terms), &type_arguments(terms, "Or")[..]) {
        (Type::Tuple(tuple), _) | (_, &[Type::Tuple(tuple)]) => {
            for terms in &tuple.elems {
                assert_terms(binding, terms, chain);
            }
        }
        _ => call(chain, "has_term", terms, Some(binding)),
    }
}

/// Adds `.method::<ty, binding>()`. A `quote!` would take several calls into rustc for it.
fn call(chain: &mut TokenStream, method: &str, ty: &dyn ToTokens, binding: Option<&Type>) {
    chain.append(Punct::new('.', Spacing::Alone));
    chain.append(word(method));
    chain.append(Punct::new(':', Spacing::Joint));
    chain.append(Punct::new(':', Spacing::Alone));
    chain.append(Punct::new('<', Spacing::Alone));
    ty.to_tokens(chain);
    if let Some(binding) = binding {
        chain.append(Punct::new(',', Spacing::Alone));
        binding.to_tokens(chain);
    }
    chain.append(Punct::new('>', Spacing::Alone));
    chain.append(Group::new(Delimiter::Parenthesis, TokenStream::new()));
}

/// A statement that fails, at the type that is `written`, unless its `demands` are met.
pub fn assert_met(private: &TokenStream, demands: TokenStream, written: &Type) -> TokenStream {
    let demands = spanning(demands, written);
    quote!(_ = #private::parameter_in_contract::<#demands>;)
}
