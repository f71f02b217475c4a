//! Whether an entity can be in states that suit a query: it has exactly one member of each group.
//!
//! A term on a generic component is let pass, since it may name an instantiation that is no state.

use super::matching::{excludes, is_exclusion};
use super::{FlatArchetype, FlatTerm, Key, MemberKind, Mismatch};
use crate::limits::STATE_TRIES;

/// The search gives up past this many choices at once, as it does past [`STATE_TRIES`]. Each is a
/// call, and const evaluation nests only 128.
const DEPTH: usize = 32;

/// The terms of a query, and of another that the same entity must match.
type Terms<'r, 'a> = [&'r [FlatTerm<'a>]; 2];

/// The caller has found nothing wrong with the first list of terms, states aside.
pub(super) const fn mismatch(
    terms: Terms<'_, '_>,
    archetype: &FlatArchetype<'_>,
) -> Option<Mismatch> {
    let search = Search { terms, archetype };
    let mut first_or = None;
    each!(this, rest in terms[0] => if let Some(group) = search.group_of(this) {
        let term = terms[0].len() - 1 - rest.len();
        if this.group != 0 {
            if first_or.is_none() {
                first_or = Some(start_of_or(terms[0], this.group));
            }
        } else if is_exclusion(this) && !search.has_choice(group) {
            return Some(Mismatch::NoState { term });
        } else if this.kind.demands() && let Some(rival) = search.rival(group, this.component.ty.key) {
            return Some(Mismatch::TwoStates { terms: [term, rival] });
        }
    });
    let mut tries = STATE_TRIES;
    match first_or {
        Some(term) if !search.meets_ors(terms, None, &mut tries) => {
            Some(Mismatch::NoStateForOr { term })
        }
        _ => None,
    }
}

/// Whether one of the terms may or may not be on a state, depending on its type arguments.
pub(super) const fn is_undecided(terms: &[FlatTerm<'_>], archetype: &FlatArchetype<'_>) -> bool {
    each!(term in terms => {
        if term.component.ty.is_generic && archetype.group_of(term.component.ty.key).is_some() {
            return true;
        }
    });
    false
}

const fn start_of_or(terms: &[FlatTerm<'_>], number: u32) -> usize {
    let mut start = 0;
    while terms[start].group != number {
        start += 1;
    }
    start
}

struct Search<'r, 'a> {
    terms: Terms<'r, 'a>,
    archetype: &'r FlatArchetype<'r>,
}

/// A state that was picked to meet an `Or`.
struct Choice<'c> {
    group: Key,
    state: Key,
    earlier: Option<&'c Choice<'c>>,
    depth: usize,
}

impl Search<'_, '_> {
    const fn group_of(&self, term: &FlatTerm<'_>) -> Option<Key> {
        match term.component.ty.is_generic {
            true => None,
            false => self.archetype.group_of(term.component.ty.key),
        }
    }

    const fn is_excluded(&self, component: Key) -> bool {
        excludes(self.terms[0], component) || excludes(self.terms[1], component)
    }

    /// Whether some state of the group is not excluded.
    const fn has_choice(&self, group: Key) -> bool {
        each!(member in self.archetype.members => {
            if member.kind.is(MemberKind::State(group)) && !self.is_excluded(member.component) {
                return true;
            }
        });
        false
    }

    /// The position in its list of a term that demands another state of the group, outside any `Or`.
    const fn rival(&self, group: Key, state: Key) -> Option<usize> {
        each!(terms in &self.terms => each!(term, rest in terms => {
            if term.group == 0
                && term.kind.demands()
                && term.component.ty.key != state
                && matches!(self.group_of(term), Some(its_group) if its_group == group)
            {
                return Some(terms.len() - 1 - rest.len());
            }
        }));
        None
    }

    /// Whether states can be picked, beside those `chosen`, so that each `Or` that is `left` is met.
    const fn meets_ors(
        &self,
        mut left: Terms<'_, '_>,
        chosen: Option<&Choice<'_>>,
        tries: &mut usize,
    ) -> bool {
        let open = loop {
            match take_or(&mut left) {
                None => return true,
                Some(or) if !self.is_met(or, chosen) => break or,
                Some(_) => {}
            }
        };
        let depth = match chosen {
            Some(latest) => latest.depth + 1,
            None => 1,
        };
        each!(term in open => {
            let state = term.component.ty.key;
            if let Some(group) = self.group_of(term)
                && chosen_in(chosen, group).is_none()
                && !self.is_excluded(state)
                && self.rival(group, state).is_none()
            {
                let choice = Choice { group, state, earlier: chosen, depth };
                *tries = tries.saturating_sub(1);
                if *tries == 0 || depth > DEPTH || self.meets_ors(left, Some(&choice), tries) {
                    return true;
                }
            }
        });
        false
    }

    /// Whether the `Or` needs no further choice.
    const fn is_met(&self, or: &[FlatTerm<'_>], chosen: Option<&Choice<'_>>) -> bool {
        each!(term in or => {
            let component = term.component.ty.key;
            let is_present = match self.group_of(term) {
                Some(group) => matches!(chosen_in(chosen, group), Some(state) if state == component),
                None => self.archetype.declares(component) && !self.is_excluded(component),
            };
            if is_present {
                return true;
            }
        });
        false
    }
}

const fn chosen_in(mut chosen: Option<&Choice<'_>>, group: Key) -> Option<Key> {
    while let Some(choice) = chosen {
        if choice.group == group {
            return Some(choice.state);
        }
        chosen = choice.earlier;
    }
    None
}

/// Takes the terms up to the end of the next `Or` off the lists, and gives that `Or`.
const fn take_or<'r, 'a>(lists: &mut Terms<'r, 'a>) -> Option<&'r [FlatTerm<'a>]> {
    loop {
        match *lists {
            [[], []] => return None,
            [[], second] => *lists = [second, &[]],
            [[first, rest @ ..], _] if first.group == 0 => lists[0] = rest,
            [terms, _] => {
                let mut end = 1;
                while end < terms.len() && terms[end].group == terms[0].group {
                    end += 1;
                }
                let (or, rest) = terms.split_at(end);
                lists[0] = rest;
                return Some(or);
            }
        }
    }
}
