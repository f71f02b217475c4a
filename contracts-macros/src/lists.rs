//! The comma-separated lists in the arguments of a schedule and a manifest.

use proc_macro2::TokenStream;
use quote::quote;
use syn::parse::{ParseStream, Parser};
use syn::{Path, Token};

use crate::cfg;
use crate::errors::Errors;
use crate::tokens::spelling;

/// `path`, or `path(..)`.
pub struct Entry {
    pub path: Path,
    pub list: Option<proc_macro2::Group>,
}

/// A comma-separated list, without the entries that are configured out. `what` names its entries.
pub fn parse_list(tokens: TokenStream, what: &str, errors: &mut Errors) -> Vec<Entry> {
    let mut entries = Vec::new();
    let parser = |input: ParseStream<'_>| {
        while !input.is_empty() {
            let mut attributes = input.call(syn::Attribute::parse_outer)?;
            input.parse::<Option<Token![dyn]>>()?;
            let path = input
                .parse()
                .map_err(|error| syn::Error::new(error.span(), format!("expected {what}")))?;
            let list = if input.peek(syn::token::Paren) {
                Some(input.parse()?)
            } else {
                None
            };
            if !cfg::is_disabled(&mut attributes, errors) {
                entries.push(Entry { path, list });
            }
            if !input.is_empty() && input.parse::<Option<Token![,]>>()?.is_none() {
                return Err(input.error(format!(
                    "expected a comma: this is a list, and each entry is {what}"
                )));
            }
        }
        Ok(())
    };
    let parsed = parser.parse2(tokens);
    errors.ok(parsed);
    entries
}

/// A list of plain names.
pub fn parse_names(tokens: TokenStream, what: &str, errors: &mut Errors) -> Vec<Path> {
    let mut names = Vec::new();
    for Entry { path, list } in parse_list(tokens, what, errors) {
        match list {
            Some(list) if path.is_ident("without") => {
                let step = quote!(#path #list);
                let wrapped = format!("`#[schedule({})]`", spelling(&step));
                errors.at(
                    step,
                    format!(
                        "expected {what}; to run this step by itself, list a struct with {wrapped}"
                    ),
                );
            }
            Some(list) => errors.at(quote!(#path #list), format!("expected {what}")),
            None => names.push(path),
        }
    }
    names
}
