//! `#[one_of(group)]`.

use proc_macro2::Ident;
use syn::Attribute;
use syn::ext::IdentExt;

use super::Member;
use crate::errors::Errors;

/// Takes the attribute off a method, and returns the group's name.
pub(super) fn take_group(attributes: &mut Vec<Attribute>, errors: &mut Errors) -> Option<Ident> {
    let mut group = None;
    for attribute in attributes.extract_if(.., is_one_of) {
        match attribute.parse_args_with(Ident::parse_any) {
            Ok(_) if group.is_some() => {
                errors.at(attribute, "a state belongs to one group: remove this")
            }
            Ok(name) => group = Some(name.unraw()),
            Err(_) => errors.at(
                attribute,
                "expected `#[one_of(name)]`, with one name for all the states of a group",
            ),
        }
    }
    group
}

/// Takes the attribute off the trait itself, where it means nothing.
pub(super) fn refuse_on_trait(attributes: &mut Vec<Attribute>, errors: &mut Errors) {
    for attribute in attributes.extract_if(.., is_one_of) {
        errors.at(
            attribute,
            "`#[one_of(name)]` goes on each member that is a state, with one name for the group",
        );
    }
}

fn is_one_of(attribute: &mut Attribute) -> bool {
    attribute.path().is_ident("one_of")
}

/// Reports the members that cannot be states, and makes plain members of them.
pub(super) fn check(members: &mut [Member], has_parents: bool, errors: &mut Errors) {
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
            } else if errors.is_empty() {
                // After an error a group may only seem too small, as when its name is misspelt.
                let fix = match has_parents {
                    true => "an heir cannot add to an inherited group, so declare all its states in one trait".to_owned(),
                    false => format!("give another member `#[one_of({name})]`, or remove the attribute"),
                };
                errors.at(&name, format!("`{accessor}` is the only state of `{name}` in this trait, and a group needs two: {fix}"));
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
