//! Judging one query against a whole manifest.

use super::{Pattern, Registry, Term, mismatch};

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

pub const fn verdict(query: &Pattern<'_>, registry: &Registry<'_>) -> Verdict {
    if let Some(binding) = &query.binding
        && !binding.is_abstract
        && !registry.contains(binding.id)
    {
        return Verdict::Unregistered;
    }
    let mut terms = query.terms;
    while let [term, rest @ ..] = terms {
        if is_undeclared(query, term, registry) {
            return Verdict::Undeclared;
        }
        terms = rest;
    }
    let mut candidates = registry.candidates(query);
    while let Some(position) = candidates.advance() {
        if mismatch(query, &registry.shapes[position]).is_none() {
            return Verdict::Sound;
        }
    }
    Verdict::Unsatisfiable
}

/// A demanding term must be declared by the binding. A lenient one may also be declared by a
/// registered archetype under it.
pub const fn is_undeclared(query: &Pattern<'_>, term: &Term, registry: &Registry<'_>) -> bool {
    match &query.binding {
        Some(binding) if binding.declares(term.component) => return false,
        Some(_) if term.kind.demands() => return true,
        None if term.kind.demands() => return false,
        _ => {}
    }
    let mut candidates = registry.having(term.component);
    while let Some(position) = candidates.advance() {
        let shape = &registry.shapes[position];
        let under_binding = match &query.binding {
            Some(binding) => shape.is(binding.id),
            None => true,
        };
        if under_binding && shape.declares(term.component) {
            return false;
        }
    }
    true
}
