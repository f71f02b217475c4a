//! Whether queries could reach one component of one entity, one of them to write it.

use super::matching::mismatch_beside;
use super::{Contested, FlatQuery, FlatTerm, Key, Registry, TermKind, states};
use crate::descriptor::{ComponentDesc, Indexing};

/// What the two conflict over, and whether the first is the writer.
pub(super) const fn between(
    first: &FlatQuery<'_>,
    second: &FlatQuery<'_>,
    registry: &Registry<'_>,
) -> Option<(Contested, bool)> {
    let (component, first_writes) = if let Some(component) = written_and_used(first, second, false)
    {
        (component, true)
    } else if let Some(component) = written_and_used(second, first, false) {
        (component, false)
    } else {
        return None;
    };
    match on_one_entity(component, first, second, registry) {
        Some(contested) => Some((contested, first_writes)),
        None => None,
    }
}

/// Whether one item of the query would hold two references to a component, one of them mutable.
pub const fn conflict_within(query: &FlatQuery<'_>, registry: &Registry<'_>) -> Option<Contested> {
    match written_and_used(query, query, true) {
        Some(component) => on_one_entity(component, query, query, registry),
        None => None,
    }
}

/// An indexed component that the query writes. That would conflict with the component's index.
pub const fn written_index<'a>(query: &FlatQuery<'a>) -> Option<&'a ComponentDesc<'a>> {
    each!(term in query.terms => if !matches!(term.component.indexing, Indexing::None) && term.kind.writes() {
        return Some(term.component);
    });
    None
}

/// As [`conflict_within`], for a query that no manifest lists, and erring the other way: where this
/// says no, neither an archetype nor an instantiation of a generic type makes a conflict.
pub const fn may_borrow_twice(query: &FlatQuery<'_>) -> bool {
    each!(term in query.terms => if term.kind.writes() && uses(query, term, true) {
        return true;
    });
    false
}

/// The component, with the first archetype that can have an entity that matches both queries.
const fn on_one_entity(
    component: Key,
    first: &FlatQuery<'_>,
    second: &FlatQuery<'_>,
    registry: &Registry<'_>,
) -> Option<Contested> {
    if !is_certain(first) || !is_certain(second) {
        return None;
    }
    let mut candidates = registry.candidates(first);
    while let Some(candidate) = candidates.advance() {
        if mismatch_beside(second, first.terms, candidate).is_none()
            && mismatch_beside(first, second.terms, candidate).is_none()
            && !states::is_undecided(first.terms, candidate)
            && !states::is_undecided(second.terms, candidate)
        {
            let archetype = candidate.key;
            return Some(Contested::Component {
                component,
                archetype,
            });
        }
    }
    None
}

/// The first component that `writer` writes and that `user` uses too.
const fn written_and_used(
    writer: &FlatQuery<'_>,
    user: &FlatQuery<'_>,
    is_itself: bool,
) -> Option<Key> {
    each!(term in writer.terms => {
        if term.kind.writes() && !term.component.ty.is_generic && uses(user, term, is_itself) {
            return Some(term.component.ty.key);
        }
    });
    None
}

const fn uses(query: &FlatQuery<'_>, written: &FlatTerm<'_>, is_its_own: bool) -> bool {
    let component = written.component.ty.key;
    if query.view
        && let Some(binding) = &query.binding
        && binding.declares(component)
    {
        return true;
    }
    // A query's own filter is done with a row before the item borrows it, and the writing term
    // itself is no second use.
    let mut needed = if is_its_own { 2 } else { 1 };
    each!(term in query.terms => {
        if term.component.ty.key == component
            && (term.kind.borrows() || !is_its_own && term.kind.touches())
        {
            needed -= 1;
        }
    });
    needed <= 0
}

/// Whether a match holds whichever instantiations the generic components stand for. The compiler
/// has already shown that a binding declares the very types that its query demands.
const fn is_certain(query: &FlatQuery<'_>) -> bool {
    each!(term in query.terms => if term.component.ty.is_generic {
        let component = term.component.ty.key;
        let is_declared = matches!(&query.binding, Some(binding) if binding.declares(component));
        if matches!(term.kind, TermKind::Without) || term.kind.demands() && !is_declared {
            return false;
        }
    });
    true
}
