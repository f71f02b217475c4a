//! `#[contract(allow(lint, reason = ".."))]`.

use contracts_model::lints::{self, Lint};
use proc_macro2::{Ident, TokenStream, TokenTree};
use quote::quote;
use syn::{Attribute, LitStr};

use crate::errors::Errors;
use crate::input::Input;
use crate::runtime::Runtime;
use crate::site::Site;

const SHAPE: &str = "expected `#[contract(allow(lint, reason = \"..\"))]`";

#[derive(Default)]
pub struct Waivers(Vec<(Ident, String)>);

impl Waivers {
    /// Removes the waivers from `attributes`.
    pub fn take(attributes: &mut Vec<Attribute>, on_system: bool, errors: &mut Errors) -> Self {
        let is_waiver = |attribute: &mut Attribute| {
            attribute
                .path()
                .segments
                .last()
                .is_some_and(|last| last.ident == "contract")
        };
        let mut waivers = Self::default();
        for attribute in attributes.extract_if(.., is_waiver) {
            errors.ok(waivers.parse(&attribute));
        }
        for (lint, _) in &waivers.0 {
            if let Some(objection) = objection(&lint.to_string(), on_system) {
                errors.at(lint, objection);
            }
        }
        waivers
    }

    fn parse(&mut self, attribute: &Attribute) -> syn::Result<()> {
        attribute
            .meta
            .require_list()
            .map_err(|_| syn::Error::new_spanned(attribute, SHAPE))?;
        attribute.parse_nested_meta(|level| {
            if !level.path.is_ident("allow") || !level.input.peek(syn::token::Paren) {
                return Err(level.error(SHAPE));
            }
            let (mut lints, mut reason) = (Vec::new(), String::new());
            level.parse_nested_meta(|item| {
                match item.path.get_ident() {
                    Some(key) if key == "reason" => {
                        reason = item.value()?.parse::<LitStr>()?.value()
                    }
                    Some(_) if item.input.peek(syn::Token![-]) => {
                        return Err(item.error("in source code, write a lint's name with `_`"));
                    }
                    Some(lint) => lints.push(lint.clone()),
                    None => {
                        return Err(
                            item.error("expected the bare name of a lint, such as `dead_optional`")
                        );
                    }
                }
                Ok(())
            })?;
            if lints.is_empty() {
                return Err(level.error("this waiver names no lint"));
            }
            self.0
                .extend(lints.into_iter().map(|lint| (lint, reason.clone())));
            Ok(())
        })
    }

    pub fn allow(&self, lint: &Lint) -> bool {
        self.0.iter().any(|(waived, _)| waived == lint.name)
    }

    /// A call that adds them to a descriptor, if there are any.
    pub fn added(&self, runtime: &Runtime, site: &Site) -> Option<TokenStream> {
        let waivers = (!self.0.is_empty()).then(|| self.descriptors(runtime, site))?;
        Some(quote!(.waiving(#waivers)))
    }

    pub fn descriptors(&self, runtime: &Runtime, site: &Site) -> TokenStream {
        let private = &runtime.private;
        let waivers = self.0.iter().map(|(lint, reason)| {
            let (name, span) = (lint.to_string(), site.span(lint));
            quote!(#private::WaiverDesc { lint: #name, reason: #reason, span: #span })
        });
        quote!(&[#(#waivers),*])
    }
}

fn objection(name: &str, on_system: bool) -> Option<String> {
    if let Some(lint) = lints::named(name) {
        return lint.objection_to_waiver(on_system);
    }
    let waivable = lints::ALL.iter().filter(|lint| lint.is_waivable());
    let nearest = waivable.min_by_key(|lint| edit_distance(lint.name, name))?;
    let nearest = nearest.name;
    Some(format!(
        "there is no lint `{name}`; did you mean `{nearest}`?"
    ))
}

fn edit_distance(a: &str, b: &str) -> usize {
    let mut row: Vec<usize> = (0..=b.len()).collect();
    for x in a.bytes() {
        let mut diagonal = row[0];
        row[0] += 1;
        for (j, y) in b.bytes().enumerate() {
            let best = (diagonal + usize::from(x != y))
                .min(row[j] + 1)
                .min(row[j + 1] + 1);
            diagonal = std::mem::replace(&mut row[j + 1], best);
        }
    }
    row[b.len()]
}

/// A waiver above `#[system]` or the like is expanded first. This puts it below, where that macro
/// finds it.
pub fn move_below_owner(arguments: TokenStream, item: TokenStream) -> TokenStream {
    const OWNERS: [&str; 5] = ["archetype", "system", "each", "each_block", "manifest"];
    let item = Input::default().item(item);
    let mut tokens: Vec<TokenTree> = item.clone().into_iter().collect();
    let attributes = tokens.chunks(2).map_while(|pair| match pair {
        [TokenTree::Punct(pound), TokenTree::Group(group)] if pound.as_char() == '#' => {
            Some(group.stream())
        }
        _ => None,
    });
    let is_owner = |attribute: TokenStream| {
        let mut path = attribute.into_iter();
        path.any(|token| matches!(token, TokenTree::Ident(word) if OWNERS.iter().any(|owner| word == owner)))
    };
    let Some(owner) = { attributes }.position(is_owner) else {
        let mut errors = Errors::default();
        errors.at_attribute(
            "`#[contract(..)]` goes on an archetype, a member, a system or a manifest, or below a `#[derive(Message)]`",
        );
        return errors.before(item);
    };
    let below = 2 * (owner + 1);
    tokens.splice(below..below, quote!(#[contract(#arguments)]));
    tokens.into_iter().collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_lint_that_cannot_be_waived_is_not_called_unknown() {
        for lint in ["conflicting_access", "missing_resource", "invalid_contract"] {
            let objection = super::objection(lint, true).unwrap();
            assert!(
                objection.starts_with(&format!("`{lint}` cannot be waived")),
                "{objection}"
            );
        }
    }
}
