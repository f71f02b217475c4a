//! Collecting every error of an item.

use std::fmt::Display;

use proc_macro2::TokenStream;
use quote::ToTokens;

#[derive(Default)]
pub struct Errors(Vec<syn::Error>);

impl Errors {
    pub fn at(&mut self, tokens: impl ToTokens, message: impl Display) {
        self.0.push(syn::Error::new_spanned(tokens, message));
    }

    /// An error at the macro's own attribute.
    pub fn at_attribute(&mut self, message: impl Display) {
        self.at(TokenStream::new(), message);
    }

    pub fn ok<T>(&mut self, result: syn::Result<T>) -> Option<T> {
        result.map_err(|error| self.0.push(error)).ok()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn before(self, output: TokenStream) -> TokenStream {
        let errors = self.0.into_iter().map(syn::Error::into_compile_error);
        errors.chain([output]).collect()
    }
}
