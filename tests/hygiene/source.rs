//! Rust source as text, and edits to it at the places that syn finds.

use std::ops::Range;

use proc_macro2::{TokenStream, TokenTree};
use quote::ToTokens;
use syn::spanned::Spanned;

/// A stretch of bytes, and what replaces it.
pub type Edit = (Range<usize>, String);

/// The items of a file, each on one line.
pub fn items(file: &str) -> Vec<String> {
    let items = syn::parse_file(file).unwrap().items.into_iter();
    items
        .map(|item| item.to_token_stream().to_string())
        .collect()
}

pub fn range(syntax: &impl ToTokens) -> Range<usize> {
    syntax.span().byte_range()
}

pub fn before(syntax: &impl ToTokens, text: &str) -> Edit {
    let start = range(syntax).start;
    (start..start, text.to_owned())
}

/// The edits must not overlap.
pub fn apply(text: &str, mut edits: Vec<Edit>) -> String {
    let mut text = text.to_owned();
    edits.sort_by_key(|(range, _)| (range.start, range.end));
    for (range, replacement) in edits.into_iter().rev() {
        text.replace_range(range, &replacement);
    }
    text
}

/// The tokens that are neither groups nor lifetimes, at any depth.
pub fn leaves(tokens: TokenStream) -> Vec<TokenTree> {
    let (mut found, mut tokens) = (Vec::new(), tokens.into_iter());
    while let Some(token) = tokens.next() {
        match token {
            TokenTree::Group(group) => found.extend(leaves(group.stream())),
            TokenTree::Punct(quote) if quote.as_char() == '\'' => drop(tokens.next()),
            leaf => found.push(leaf),
        }
    }
    found
}

/// What is between the commas.
pub fn entries(list: TokenStream) -> Vec<TokenStream> {
    let tokens = Vec::from_iter(list);
    let entries = tokens.split(|token| token.to_string() == ",");
    let entries = entries.filter(|entry| !entry.is_empty());
    entries
        .map(|entry| entry.iter().cloned().collect())
        .collect()
}

/// Whether the token is a name, and not a keyword.
pub fn is_name(token: &TokenTree) -> bool {
    syn::parse2::<syn::Ident>(token.clone().into()).is_ok()
}
