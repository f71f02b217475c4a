//! Whether queries could reach one value, one of them to write it.

use super::matching::mismatch_beside;
use super::{Pattern, Registry, Term, TermKind};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Clash {
    /// Whether the writing term is in the first query or the second.
    pub first_writes: bool,
    /// The index of the writing term.
    pub term: usize,
    /// The position in the manifest of an archetype that both can match on one entity.
    pub archetype: usize,
}

pub const fn conflict(
    first: &Pattern<'_>,
    second: &Pattern<'_>,
    registry: &Registry<'_>,
) -> Option<Clash> {
    let (first_writes, term) = if let Some(term) = written_and_used(first, second, false) {
        (true, term)
    } else if let Some(term) = written_and_used(second, first, false) {
        (false, term)
    } else {
        return None;
    };
    clash(first, second, first_writes, term, registry)
}

/// Whether one item of the query would hold two references to a component, one of them mutable.
pub const fn conflict_within(query: &Pattern<'_>, registry: &Registry<'_>) -> Option<Clash> {
    match written_and_used(query, query, true) {
        Some(term) => clash(query, query, true, term, registry),
        None => None,
    }
}

const fn clash(
    first: &Pattern<'_>,
    second: &Pattern<'_>,
    first_writes: bool,
    term: usize,
    registry: &Registry<'_>,
) -> Option<Clash> {
    if !is_certain(first) || !is_certain(second) {
        return None;
    }
    let mut candidates = registry.candidates(first);
    while let Some(archetype) = candidates.advance() {
        let shape = &registry.shapes[archetype];
        if mismatch_beside(second, first.terms, shape).is_none()
            && mismatch_beside(first, second.terms, shape).is_none()
        {
            return Some(Clash {
                first_writes,
                term,
                archetype,
            });
        }
    }
    None
}

/// The first term of `writer` that writes a component which `user` uses too.
const fn written_and_used(writer: &Pattern<'_>, user: &Pattern<'_>, same: bool) -> Option<usize> {
    let mut terms = writer.terms;
    let mut index = 0;
    while let [term, rest @ ..] = terms {
        if term.kind.writes() && !term.vague && uses(user, term, same) {
            return Some(index);
        }
        index += 1;
        terms = rest;
    }
    None
}

const fn uses(query: &Pattern<'_>, written: &Term, same: bool) -> bool {
    if query.view
        && let Some(binding) = &query.binding
        && binding.declares(written.component)
    {
        return true;
    }
    // A query's own filter is done with a row before the item borrows it, and the writing term
    // itself is no second use.
    let mut needed = if same { 2 } else { 1 };
    let mut terms = query.terms;
    while let [term, rest @ ..] = terms {
        if term.component == written.component
            && (term.kind.borrows() || !same && term.kind.touches())
        {
            needed -= 1;
        }
        terms = rest;
    }
    needed <= 0
}

/// Whether a match holds whichever instantiations the vague terms stand for. The compiler has
/// already shown that a binding declares the very types that its query demands.
const fn is_certain(query: &Pattern<'_>) -> bool {
    let mut terms = query.terms;
    while let [term, rest @ ..] = terms {
        let declared = matches!(&query.binding, Some(binding) if binding.declares(term.component));
        let excluded = matches!(term.kind, TermKind::Without);
        if term.vague && (excluded || term.kind.demands() && !declared) {
            return false;
        }
        terms = rest;
    }
    true
}
