//! `#[one_of(group)]`.

use proc_macro2::Ident;
use syn::Attribute;
use syn::ext::IdentExt;

use super::Member;
use crate::errors::Errors;

/// Takes the attribute off a method, and returns the group's name.
pub(super) fn take_group(attributes: &mut Vec<Attribute>, errors: &mut Errors) -> Option<Ident> {
    let mut group = None;
    for attribute in attributes.extract_if(.., |attribute| attribute.path().is_ident("one_of")) {
        match attribute.parse_args_with(Ident::parse_any) {
            Ok(_) if group.is_some() => {
                errors.at(attribute, "a state belongs to one group: remove this")
            }
            Ok(name) => group = Some(name),
            Err(_) => errors.at(
                attribute,
                "expected `#[one_of(name)]`, with one name for all the states of a group",
            ),
        }
    }
    group
}

/// Reports the members that cannot be states, and makes plain members of them.
pub(super) fn check(members: &mut [Member], errors: &mut Errors) {
    // After an error, a group may only seem to be too small.
    let had_errors = !errors.is_empty();
    for group in groups(members) {
        let is_alone = group.len() == 1;
        for position in group {
            let Member {
                accessor,
                required,
                one_of,
                ..
            } = &mut members[position];
            let Some(name) = one_of.take_if(|_| *required || is_alone) else {
                continue;
            };
            if *required {
                errors.at(&name, format!("the state `{accessor}` must return an `Option`: an entity has only one state of `{name}` at a time"));
            } else if !had_errors {
                errors.at(&name, format!("`{accessor}` is the only state of `{name}`: give another member of this trait `#[one_of({name})]`, or make this one required"));
            }
        }
    }
}

/// The positions of the states of each group.
pub(super) fn groups(members: &[Member]) -> Vec<Vec<usize>> {
    let mut groups: Vec<Vec<usize>> = Vec::new();
    for (position, member) in members
        .iter()
        .enumerate()
        .filter(|(_, member)| member.one_of.is_some())
    {
        match groups
            .iter_mut()
            .find(|group| members[group[0]].one_of == member.one_of)
        {
            Some(group) => group.push(position),
            None => groups.push(vec![position]),
        }
    }
    groups
}
