//! Finds the methods that a system may call on its views.

use super::lists::{list, map};
use crate::descriptor::{Access, SystemDesc};

/// The names in its body, and in the provided methods of its bindings that those lead to.
pub(super) fn of(system: &SystemDesc) -> Vec<String> {
    let (provided, mut calls) = (provided_methods(system), Vec::new());
    let mut pending = list(system.calls.split_whitespace());
    while let Some(call) = pending.pop() {
        if let Err(place) = calls.binary_search(&call) {
            calls.insert(place, call);
            let called = provided.iter().filter(|(name, _)| *name == call);
            for (_, body) in called {
                pending.append(&mut list(body.split_whitespace()));
            }
        }
    }
    map(&calls, |&call| call.to_owned())
}

/// Those of its queries' bindings and of their ancestors.
fn provided_methods<'a>(system: &SystemDesc<'a>) -> Vec<(&'a str, &'a str)> {
    let mut methods = Vec::new();
    for param in system.params() {
        if let Access::Query(query) = &param.access
            && let Some(binding) = query.binding
        {
            for archetype in binding.lineage() {
                methods.extend_from_slice(archetype.provided);
            }
        }
    }
    methods
}
