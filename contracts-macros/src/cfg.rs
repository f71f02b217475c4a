//! `#[cfg]` and `#[cfg_attr]` inside an item or its arguments.
//!
//! An attribute macro sees these unevaluated, and a supertrait or a tuple's element cannot be
//! conditional. So the macro emits itself twice, for one condition being true and being false, and
//! rustc keeps one. That repeats until only `#[cfg(false)]` is left, which parsers drop.

use proc_macro2::{Delimiter, Group, TokenStream, TokenTree};
use quote::quote;

use crate::errors::Errors;
use crate::input::starts_a_macro_call;
use crate::tokens::{is_punct, is_word, keyword_of, regroup};

/// Whether a part of an item is configured out. A condition that [`split`] has left unresolved is
/// an error, and is removed.
pub fn is_disabled(attributes: &mut Vec<syn::Attribute>, errors: &mut Errors) -> bool {
    let is_condition = |attribute: &syn::Attribute| {
        attribute.path().is_ident("cfg") || attribute.path().is_ident("cfg_attr")
    };
    let is_false = |attribute: &syn::Attribute| {
        let list = attribute.meta.require_list();
        attribute.path().is_ident("cfg")
            && list.is_ok_and(|list| list.tokens.to_string() == "false")
    };
    for unresolved in attributes.extract_if(.., |each| is_condition(each) && !is_false(each)) {
        errors.at(
            unresolved,
            "cannot tell whether this holds: expected `#[cfg(condition)]` or `#[cfg_attr(condition, ..)]`",
        );
    }
    attributes.iter().any(is_false)
}

/// The two cases of the first condition, if there is one. The tokens have been through `Input`.
pub fn split(
    attribute: &TokenStream,
    arguments: &TokenStream,
    item: &TokenStream,
) -> Option<TokenStream> {
    let is_function = keyword_of(item.clone()) == Some("fn");
    let mut case = Case {
        condition: None,
        holds: true,
        resolved: 0,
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
    /// How many attributes have been resolved. A group without one is kept as it is.
    resolved: usize,
}

impl Case {
    fn rewrite(&mut self, tokens: &TokenStream, enter_braces: bool) -> TokenStream {
        let mut output = Vec::new();
        for token in tokens.clone() {
            let TokenTree::Group(group) = &token else {
                output.push(token);
                continue;
            };
            if group.delimiter() == Delimiter::Bracket
                && output.last().is_some_and(|last| is_punct(last, '#'))
                && let Some(resolved) = self.resolve(group)
            {
                self.resolved += 1;
                output.pop();
                output.extend(resolved);
                continue;
            }
            let enters = match group.delimiter() {
                Delimiter::Parenthesis => !starts_a_macro_call(&output),
                Delimiter::Brace => enter_braces,
                _ => false,
            };
            let earlier = self.resolved;
            let contents = enters.then(|| self.rewrite(&group.stream(), false));
            output.push(match contents.filter(|_| self.resolved > earlier) {
                Some(contents) => regroup(group, contents),
                None => token,
            });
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
        let parts = list.split(|token| is_punct(token, ','));
        let mut parts = parts
            .filter(|part| !part.is_empty())
            .map(|part| quote!(#(#part)*));
        let condition = parts.next()?;
        let text = condition.to_string();
        let is_final = matches!(&list[..], [only] if is_word(only, "false"));
        if name == "cfg" && (is_final || parts.clone().next().is_some())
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
