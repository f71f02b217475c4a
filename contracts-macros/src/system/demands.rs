//! Asserts that a query's binding declares what the query demands.

use contracts_model::lints::UNDECLARED_COMPONENT;
use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::{GenericArgument, PathArguments, Type};

use super::emit::System;
use super::rows::Rows;
use super::signature::Phase;
use crate::runtime::is_checker_build;
use crate::tokens::{peel, spanning};

impl System<'_> {
    /// Statements whose errors point at the user's term, or at the parameter if it is an alias.
    pub fn assert_demands(&self, phase: &Phase, rows: Option<&Rows>) -> TokenStream {
        let mut assertions = TokenStream::new();
        if is_checker_build() || self.waivers.allow(UNDECLARED_COMPONENT) {
            return assertions;
        }
        if let Some(rows) = rows
            && let Some(filter) = &rows.filter
        {
            self.assert_terms(&rows.binding, filter, &mut assertions);
        }
        let (private, kind) = (&self.runtime.private, self.param_trait(rows));
        for param in &phase.params {
            if let [binding @ Type::TraitObject(_), terms @ ..] =
                &type_arguments(&param.ty, "Query")[..]
            {
                for terms in terms {
                    self.assert_terms(binding, terms, &mut assertions);
                }
            } else {
                let ty = self.gated(&param.ty);
                let demands = spanning(quote!(<#ty as #kind>::Demands), &param.ty);
                assertions.extend(quote!(_ = #private::parameter_in_contract::<#demands>;));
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

/// The types in `name<..>`, if the type is spelled so.
fn type_arguments<'t>(ty: &'t Type, name: &str) -> Vec<&'t Type> {
    let mut types = Vec::new();
    if let Type::Path(ty) = peel(ty)
        && let Some(last) = ty.path.segments.last().filter(|last| last.ident == name)
        && let PathArguments::AngleBracketed(arguments) = &last.arguments
    {
        for argument in &arguments.args {
            if let GenericArgument::Type(ty) = argument {
                types.push(peel(ty));
            }
        }
    }
    types
}
