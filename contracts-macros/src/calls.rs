//! What a function's body may call, for the checker's guess at which accessors a system uses.

use std::collections::BTreeSet;

use proc_macro2::{Delimiter, TokenStream, TokenTree};

use crate::parts::Function;
use crate::tokens::name_of;

/// The words in these bodies that follow a `.` or a `::`, which is whatever could be a call of a
/// view's accessor. They are sorted, and separated by spaces.
pub fn calls_of<'f>(functions: impl IntoIterator<Item = &'f Function>) -> String {
    let mut calls = BTreeSet::new();
    for body in functions.into_iter().flat_map(|function| &function.body) {
        collect_calls(body.stream(), &mut [' '; 2], &mut calls);
    }
    Vec::from_iter(calls).join(" ")
}

/// `before` is the punctuation that the last two tokens were.
fn collect_calls(tokens: TokenStream, before: &mut [char; 2], calls: &mut BTreeSet<String>) {
    for token in tokens {
        let mut punctuation = ' ';
        match token {
            TokenTree::Ident(word) if matches!(before, [_, '.'] | [':', ':']) => {
                _ = calls.insert(name_of(&word))
            }
            TokenTree::Group(fragment) if fragment.delimiter() == Delimiter::None => {
                collect_calls(fragment.stream(), before, calls);
                continue;
            }
            TokenTree::Group(group) => collect_calls(group.stream(), &mut [' '; 2], calls),
            TokenTree::Punct(punct) => punctuation = punct.as_char(),
            _ => {}
        }
        *before = [before[1], punctuation];
    }
}
