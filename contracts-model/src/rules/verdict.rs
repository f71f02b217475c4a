//! Judging one query against a whole manifest.

use super::{FlatQuery, FlatTerm, Registry, mismatch};

/// The one thing that is wrong with a query. An earlier variant hides the later ones, since it
/// would cause them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// The binding is concrete, and the manifest lacks it.
    Unregistered,
    /// For some term, [`is_undeclared`] holds.
    Undeclared,
    Unsatisfiable,
    Sound,
}

pub const fn verdict(query: &FlatQuery<'_>, registry: &Registry<'_>) -> Verdict {
    if let Some(binding) = &query.binding
        && !binding.is_abstract
        && registry.position(binding.key).is_none()
    {
        return Verdict::Unregistered;
    }
    each!(term in query.terms => if is_undeclared(query, term, registry) {
        return Verdict::Undeclared;
    });
    let mut candidates = registry.candidates(query);
    while let Some(archetype) = candidates.advance() {
        if mismatch(query, archetype).is_none() {
            return Verdict::Sound;
        }
    }
    Verdict::Unsatisfiable
}

/// A demanding term must be declared by the binding. A lenient one may also be declared by a
/// registered archetype that extends it.
pub const fn is_undeclared(
    query: &FlatQuery<'_>,
    term: &FlatTerm<'_>,
    registry: &Registry<'_>,
) -> bool {
    let component = term.component.ty.key;
    match &query.binding {
        Some(binding) if binding.declares(component) => return false,
        Some(_) if term.kind.demands() => return true,
        None if term.kind.demands() => return false,
        _ => {}
    }
    let mut candidates = registry.having(component);
    while let Some(archetype) = candidates.advance() {
        let is_under_binding = match &query.binding {
            Some(binding) => archetype.is(binding.key),
            None => true,
        };
        if is_under_binding && archetype.declares(component) {
            return false;
        }
    }
    true
}
