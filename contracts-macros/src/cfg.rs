//! `#[cfg]` and `#[cfg_attr]` inside an item or its arguments.
//!
//! An attribute macro sees these unevaluated, and a supertrait or a tuple's element cannot be
//! conditional. So the macro emits itself twice, for one condition being true and being false, and
//! rustc keeps one. That repeats until only `#[cfg(false)]` is left, which parsers drop.

use proc_macro2::{Delimiter, Group, TokenStream, TokenTree};
use quote::quote;

use crate::tokens::regroup;

pub fn is_disabled(attributes: &[syn::Attribute]) -> bool {
    attributes
        .iter()
        .any(|attribute| attribute.path().is_ident("cfg"))
}

/// The two cases of the first condition, if there is one.
pub fn split(
    attribute: &TokenStream,
    arguments: &TokenStream,
    item: &TokenStream,
) -> Option<TokenStream> {
    let is_function = item
        .clone()
        .into_iter()
        .any(|token| matches!(token, TokenTree::Ident(word) if word == "fn"));
    let mut case = Case {
        condition: None,
        holds: true,
    };
    let rewrite = |case: &mut Case| {
        // The bodies of functions are the compiler's business.
        let (arguments, item) = (
            case.rewrite(arguments, false),
            case.rewrite(item, !is_function),
        );
        quote!(#[#attribute(#arguments)] #item)
    };
    let if_true = rewrite(&mut case);
    let condition = case.condition.clone()?;
    case.holds = false;
    let if_false = rewrite(&mut case);
    Some(quote!(#[cfg(#condition)] #if_true #[cfg(not(#condition))] #if_false))
}

struct Case {
    /// The first one found.
    condition: Option<TokenStream>,
    holds: bool,
}

impl Case {
    fn rewrite(&mut self, tokens: &TokenStream, enter_braces: bool) -> TokenStream {
        let mut output = Vec::new();
        for token in tokens.clone() {
            let TokenTree::Group(group) = &token else {
                output.push(token);
                continue;
            };
            let after_pound =
                matches!(output.last(), Some(TokenTree::Punct(punct)) if punct.as_char() == '#');
            match group.delimiter() {
                Delimiter::Bracket if after_pound && let Some(resolved) = self.resolve(group) => {
                    output.pop();
                    output.extend(resolved);
                }
                Delimiter::Parenthesis => {
                    output.push(regroup(group, self.rewrite(&group.stream(), false)))
                }
                Delimiter::Brace if enter_braces => {
                    output.push(regroup(group, self.rewrite(&group.stream(), false)))
                }
                _ => output.push(token),
            }
        }
        output.into_iter().collect()
    }

    /// What an attribute becomes, if it has this case's condition.
    fn resolve(&mut self, attribute: &Group) -> Option<TokenStream> {
        let tokens: Vec<_> = attribute.stream().into_iter().collect();
        let [TokenTree::Ident(name), TokenTree::Group(list)] = &tokens[..] else {
            return None;
        };
        if name != "cfg" && name != "cfg_attr" {
            return None;
        }
        let list: Vec<_> = list.stream().into_iter().collect();
        let parts =
            list.split(|token| matches!(token, TokenTree::Punct(punct) if punct.as_char() == ','));
        let mut parts = parts
            .filter(|part| !part.is_empty())
            .map(|part| quote!(#(#part)*));
        let condition = parts.next()?;
        let text = condition.to_string();
        if name == "cfg" && text == "false"
            || self.condition.get_or_insert(condition).to_string() != text
        {
            return None;
        }
        Some(match self.holds {
            true => parts.map(|part| quote!(#[#part])).collect(),
            false if name == "cfg" => quote!(#[cfg(false)]),
            false => TokenStream::new(),
        })
    }
}
