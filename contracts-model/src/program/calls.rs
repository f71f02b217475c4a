//! Finds the methods that a system may call on its views.

use std::collections::BTreeSet;

use crate::descriptor::{Access, SystemDesc};

/// The names in its body, and in the provided methods of its bindings that those lead to.
pub(super) fn of(system: &SystemDesc) -> Vec<String> {
    let provided = provided_methods(system);
    let mut calls = BTreeSet::new();
    let mut pending: Vec<_> = system.calls.split_whitespace().collect();
    while let Some(call) = pending.pop() {
        if calls.insert(call) {
            let called = provided.iter().filter(|(name, _)| *name == call);
            pending.extend(called.flat_map(|(_, body)| body.split_whitespace()));
        }
    }
    calls.into_iter().map(str::to_owned).collect()
}

/// Those of its queries' bindings and of their ancestors.
fn provided_methods<'a>(system: &SystemDesc<'a>) -> BTreeSet<(&'a str, &'a str)> {
    let bindings = system.params().filter_map(|param| match &param.access {
        Access::Query(query) => query.binding,
        _ => None,
    });
    let archetypes = bindings.flat_map(|binding| binding.lineage());
    archetypes
        .flat_map(|archetype| archetype.provided)
        .copied()
        .collect()
}
