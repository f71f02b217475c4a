//! Finds the methods that a system may call on its views.

use std::collections::{BTreeSet, HashSet};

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
fn provided_methods(system: &SystemDesc) -> Vec<(&'static str, &'static str)> {
    let params = system.phases.iter().flat_map(|phase| phase.params);
    let bindings = params.filter_map(|param| match &param.access {
        Access::Query(query) => query.binding,
        _ => None,
    });
    let mut pending: Vec<_> = bindings.collect();
    let (mut seen, mut provided) = (HashSet::new(), Vec::new());
    while let Some(archetype) = pending.pop() {
        if seen.insert(archetype.ty.id) {
            provided.extend(archetype.provided);
            pending.extend(archetype.parents);
        }
    }
    provided
}
