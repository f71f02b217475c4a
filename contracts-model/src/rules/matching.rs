//! The one matching function.

use super::{FlatArchetype, FlatQuery, FlatTerm, Key, TermKind, states};

/// Why no entity of an archetype can match a query. `term` indexes the query's terms.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mismatch {
    /// The archetype neither is nor extends the binding.
    OutsideBinding,
    /// The archetype extends the binding, and the query is `Exact`.
    NotExact,
    /// The archetype is, or extends, that of the query's `n`th `Except`.
    Excepted { n: usize },
    /// The archetype does not declare a demanded component.
    Lacks { term: usize },
    /// The archetype requires the component of this term, and the query excludes it.
    RequiresExcluded { term: usize },
    /// The query also excludes this demanded component.
    DemandsExcluded { term: usize },
    /// Each member of the `Or` that starts here is excluded or not declared.
    NoAlternative { term: usize },
    /// The two demand different states of one group.
    TwoStates { terms: [usize; 2] },
    /// The query excludes this state, and every other of its group.
    NoState { term: usize },
    /// No choice of states meets both the `Or` that starts here and the rest of the query.
    NoStateForOr { term: usize },
}

/// `None` if some entity of the archetype can match the query, else the first reason why not.
pub const fn mismatch(query: &FlatQuery<'_>, archetype: &FlatArchetype<'_>) -> Option<Mismatch> {
    mismatch_beside(query, &[], archetype)
}

/// As [`mismatch`], for an entity that must also pass the exclusions among `other`, and have the
/// states that those terms need.
///
/// Every term but `Without` is helped by having more components, so it is enough to try the entity
/// that has every optional that is not excluded. Only states call for a choice.
pub(super) const fn mismatch_beside(
    query: &FlatQuery<'_>,
    other: &[FlatTerm<'_>],
    archetype: &FlatArchetype<'_>,
) -> Option<Mismatch> {
    if let Some(binding) = &query.binding
        && archetype.key != binding.key
    {
        if !archetype.is(binding.key) {
            return Some(Mismatch::OutsideBinding);
        }
        if query.exact {
            return Some(Mismatch::NotExact);
        }
    }
    let mut n = 0;
    while query.except.is_some()
        && let Some(excepted) = query.excepted(n)
    {
        if archetype.is(excepted.ty.key) {
            return Some(Mismatch::Excepted { n });
        }
        n += 1;
    }
    let (mut term, mut group_start, mut group_met) = (0, 0, false);
    each!(this, rest in query.terms => {
        let component = this.component.ty.key;
        if this.kind.demands() {
            let declared = archetype.declares(component);
            let possible = declared && !excludes(query.terms, component) && !excludes(other, component);
            if this.group != 0 {
                group_met |= possible;
            } else if !declared {
                return Some(Mismatch::Lacks { term });
            } else if !possible {
                return Some(if archetype.requires(component) {
                    Mismatch::RequiresExcluded { term }
                } else {
                    Mismatch::DemandsExcluded { term }
                });
            }
        } else if is_exclusion(this) && archetype.requires(component) {
            return Some(Mismatch::RequiresExcluded { term });
        }
        term += 1;
        if !matches!(rest, [next, ..] if next.group == this.group) {
            if this.group != 0 && !group_met {
                return Some(Mismatch::NoAlternative { term: group_start });
            }
            (group_start, group_met) = (term, false);
        }
    });
    if archetype.has_states {
        return states::mismatch([query.terms, other], archetype);
    }
    None
}

pub(super) const fn is_exclusion(term: &FlatTerm<'_>) -> bool {
    matches!(term.kind, TermKind::Without) && !term.component.ty.is_generic
}

pub(super) const fn excludes(terms: &[FlatTerm<'_>], component: Key) -> bool {
    each!(term in terms => if term.component.ty.key == component && is_exclusion(term) {
        return true;
    });
    false
}
