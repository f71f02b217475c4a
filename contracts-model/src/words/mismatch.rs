//! Why an archetype does not match a query, and what to do if none does.

use super::text::{Text, say};
use crate::rules::{FlatArchetype, FlatQuery, FlatTerm, Mismatch};

/// Completes "`Ship` …" with why it does not match.
pub const fn mismatch(
    text: &mut Text,
    query: &FlatQuery<'_>,
    archetype: &FlatArchetype<'_>,
    mismatch: Mismatch,
) {
    let binding = binding(query);
    match mismatch {
        Mismatch::OutsideBinding => say!(text, "does not extend `{}`", binding),
        Mismatch::NotExact => say!(text, "extends `{}`, and the query is `Exact`", binding),
        Mismatch::Excepted { n } => {
            say!(text, "is left out by `Except<dyn {}>`", excepted(query, n))
        }
        Mismatch::TwoStates {
            terms: [first, second],
        } => {
            say!(
                text,
                "has only one of `{}` and `{}` at a time",
                name(query, first),
                name(query, second)
            );
        }
        Mismatch::NoState { term } => {
            say!(
                text,
                "always has `{}` or another state of its group, and the query excludes them all",
                name(query, term)
            );
        }
        Mismatch::NoStateForOr { term } => {
            say!(
                text,
                "cannot be in states that meet both the `Or` that starts with `{}` and the rest of the query",
                name(query, term)
            );
        }
        Mismatch::Lacks { term } => {
            say!(text, "lacks `{}`", name(query, term));
            each!(later, rest in query.terms.split_at(term + 1).1 => {
                let earlier = query.terms.split_at(query.terms.len() - 1 - rest.len()).0;
                if is_lacking(later, archetype) && !is_repeat(later, earlier, archetype) {
                    say!(text, " and `{}`", later.component.ty.name);
                }
            });
        }
        Mismatch::RequiresExcluded { term } => {
            say!(
                text,
                "requires `{}`, which the query excludes",
                name(query, term)
            );
        }
        Mismatch::DemandsExcluded { term } => {
            say!(
                text,
                "cannot both have and lack `{}`, as the query asks",
                name(query, term)
            );
        }
        Mismatch::NoAlternative { term } => {
            let template = "meets no member of the `Or` that starts with `{}`: it lacks each, or the query excludes it";
            say!(text, template, name(query, term));
        }
    }
}

/// How to mend a query that no archetype matches, from why the nearest one does not.
pub(super) const fn remedy(
    text: &mut Text,
    query: &FlatQuery<'_>,
    nearest: Option<(&FlatArchetype<'_>, Mismatch)>,
) {
    match nearest {
        None => say!(
            text,
            "add such an archetype to the manifest's `archetypes(..)`"
        ),
        Some((_, Mismatch::NotExact | Mismatch::OutsideBinding)) => {
            say!(
                text,
                "remove `Exact`, or bind the query to a concrete archetype"
            );
        }
        Some((archetype, Mismatch::Lacks { term })) => {
            let (component, archetype) = (name(query, term), archetype.name);
            say!(
                text,
                "split the query, ask for `Option<&{}>`, or declare `{}` in `{}`",
                component,
                component,
                archetype
            );
        }
        Some((_, Mismatch::RequiresExcluded { term })) => {
            let component = name(query, term);
            say!(
                text,
                "remove `Without<{}>`, or make `{}` optional",
                component,
                component
            );
        }
        Some((_, Mismatch::DemandsExcluded { term })) => {
            let component = name(query, term);
            say!(
                text,
                "remove `Without<{}>`, or ask for `Option<&{}>` instead of demanding it",
                component,
                component
            );
        }
        Some((_, Mismatch::Excepted { n })) => {
            say!(
                text,
                "remove `Except<dyn {}>`, or bind the query to an archetype that it leaves in",
                excepted(query, n)
            );
        }
        Some((
            _,
            Mismatch::TwoStates {
                terms: [first, second],
            },
        )) => {
            say!(
                text,
                "to match either, filter by `Or<(With<{}>, With<{}>)>`",
                name(query, first),
                name(query, second)
            );
        }
        Some((_, Mismatch::NoState { term })) => {
            say!(
                text,
                "remove `Without<{}>`, or the `Without` of another of these states",
                name(query, term)
            );
        }
        Some((_, Mismatch::NoStateForOr { .. })) => {
            say!(
                text,
                "an entity has one state of a group at a time: remove the `Or`, or move the other states into it"
            );
        }
        Some((_, Mismatch::NoAlternative { .. })) => {
            say!(
                text,
                "give the `Or` a member that the query does not exclude"
            );
        }
    }
}

const fn binding<'a>(query: &FlatQuery<'a>) -> &'a str {
    match query.binding {
        Some(binding) => binding.name,
        None => "AnyArchetype",
    }
}

const fn excepted<'a>(query: &FlatQuery<'a>, n: usize) -> &'a str {
    query.excepted(n).expect("the rules found it").ty.name
}

const fn name<'a>(query: &FlatQuery<'a>, term: usize) -> &'a str {
    query.terms[term].component.ty.name
}

const fn is_lacking(term: &FlatTerm<'_>, archetype: &FlatArchetype<'_>) -> bool {
    term.group == 0 && term.kind.demands() && !archetype.declares(term.component.ty.key)
}

const fn is_repeat(
    term: &FlatTerm<'_>,
    earlier: &[FlatTerm<'_>],
    archetype: &FlatArchetype<'_>,
) -> bool {
    each!(other in earlier => {
        if other.component.ty.key == term.component.ty.key && is_lacking(other, archetype) {
            return true;
        }
    });
    false
}
