//! Whether one query item, or one bundle, would reach a component twice and write it.
//!
//! Host queries and bundles are in no manifest, so nothing else checks them. Equal types have equal
//! keys, so where [`is_possible`] says no the check costs nothing; `TypeId`s decide the rest.

use crate::descriptor::{ArchetypeDesc, ComponentDesc, Terms};

/// Whether some written component's key is borrowed a second time.
pub(crate) const fn is_possible(data: &Terms, binding: Option<&ArchetypeDesc>) -> bool {
    const fn visit(terms: &Terms, data: &Terms, binding: Option<&ArchetypeDesc>) -> bool {
        match terms {
            Terms::One(kind, component) => {
                kind.writes() && borrows(data, component.ty.key, binding) > 1
            }
            Terms::All(list) => {
                let mut list = *list;
                while let [first, rest @ ..] = list {
                    if visit(first, data, binding) {
                        return true;
                    }
                    list = rest;
                }
                false
            }
            _ => false,
        }
    }
    const fn borrows(terms: &Terms, key: u64, binding: Option<&ArchetypeDesc>) -> usize {
        match (terms, binding) {
            (Terms::One(kind, component), _) => {
                (component.ty.key == key && kind.borrows()) as usize
            }
            (Terms::View, Some(binding)) => binding.shape.declares(key) as usize,
            (Terms::All(list), _) => {
                let (mut list, mut count) = (*list, 0);
                while let [first, rest @ ..] = list {
                    count += borrows(first, key, binding);
                    list = rest;
                }
                count
            }
            _ => 0,
        }
    }
    visit(data, data, binding)
}

/// The name of a written component that is borrowed a second time.
pub(crate) fn find(data: &Terms, binding: Option<&ArchetypeDesc>) -> Option<&'static str> {
    let borrows = |written: &ComponentDesc| {
        let mut count = 0;
        each_leaf(data, &mut |leaf| {
            count += usize::from(match (leaf, binding) {
                (Terms::One(kind, other), _) => kind.borrows() && other.ty.id == written.ty.id,
                (Terms::View, Some(binding)) => declares(binding, written),
                _ => false,
            });
        });
        count
    };
    let mut found = None;
    each_leaf(data, &mut |leaf| match leaf {
        Terms::One(kind, component) if kind.writes() && borrows(component) > 1 => {
            found = Some(component.ty.name);
        }
        _ => {}
    });
    found
}

fn each_leaf(terms: &Terms, visit: &mut dyn FnMut(&Terms)) {
    match terms {
        Terms::All(list) => list.iter().for_each(|terms| each_leaf(terms, visit)),
        leaf => visit(leaf),
    }
}

fn declares(archetype: &ArchetypeDesc, component: &ComponentDesc) -> bool {
    let (mut members, mut parents) = (archetype.members.iter(), archetype.parents.iter());
    archetype.shape.declares(component.ty.key)
        && (members.any(|member| member.component.ty.id == component.ty.id)
            || parents.any(|parent| declares(parent, component)))
}
