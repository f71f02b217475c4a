//! `#[packed]`. That an archetype has at most one is checked with its inheritance, in the model.

use syn::{Attribute, Meta};

use super::Member;
use crate::errors::Errors;

/// Takes the attribute off a method.
pub(super) fn take(attributes: &mut Vec<Attribute>, errors: &mut Errors) -> Option<Attribute> {
    let mut packed = None;
    for attribute in attributes.extract_if(.., is_packed) {
        match attribute.meta {
            Meta::Path(_) if packed.is_none() => packed = Some(attribute),
            Meta::Path(_) => errors.at(attribute, "`#[packed]` is given twice: remove this"),
            _ => errors.at(attribute, "`#[packed]` takes no arguments"),
        }
    }
    packed
}

pub(super) fn apply(attribute: Attribute, member: &mut Member, errors: &mut Errors) {
    member.packed = !member.required;
    if member.required {
        let accessor = &member.accessor;
        errors.at(attribute, format!("`#[packed]` goes on an optional or a state: every entity has `{accessor}`, so its rows are one run already"));
    }
}

/// Takes the attribute off the trait itself, where it means nothing.
pub(super) fn refuse_on_trait(attributes: &mut Vec<Attribute>, errors: &mut Errors) {
    for attribute in attributes.extract_if(.., is_packed) {
        errors.at(
            attribute,
            "`#[packed]` goes on the optional or the state that the rows are to be sorted by",
        );
    }
}

fn is_packed(attribute: &mut Attribute) -> bool {
    attribute.path().is_ident("packed")
}
