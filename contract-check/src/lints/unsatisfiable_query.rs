//! No registered archetype can match a query.

use super::{Cause, Context, Finding, Level, Lint, Place, unregistered_archetype};
use crate::model::{Access, ParamRef, Query, Violation};
use crate::rules::Mismatch;
use crate::survey::{Survey, World};

pub static LINT: Lint = Lint {
    name: "unsatisfiable_query",
    default: Level::Deny,
    fails_build: true,
    waivable: true,
    summary: "No registered archetype can match a query.",
    explanation: "\
The system would run and see no entity. That happens when a query:

- excludes a component that its archetypes require;
- demands and excludes one component;
- has an `Or` whose members are all excluded;
- demands components that no one archetype has together;
- is bound to an abstract archetype with nothing registered under it.

The finding shows the nearest archetypes and what each lacks. Change the query, or register an
archetype that fits it. To write a system before its archetype, waive the lint on the system, the
binding or the manifest.",
    check,
};

/// How many archetypes a finding shows.
const NEAREST: usize = 3;

fn check(&Context { survey, .. }: &Context<'_>) -> Vec<Finding> {
    let mut findings = Vec::new();
    for world in &survey.worlds {
        for violation in &world.violations {
            if let Violation::Unsatisfiable { at } = *violation
                && let Access::Query(query) = &survey.program.param(at).access
            {
                let finding = describe(survey, world, at, query);
                findings.push(finding.waived_as_in_build(survey.program, world, violation));
            }
        }
    }
    findings
}

fn describe(survey: &Survey<'_>, world: &World<'_>, at: ParamRef, query: &Query) -> Finding {
    let program = survey.program;
    let message = format!("{} can never match an entity", survey.query(at));
    let mut finding = Finding::new(&LINT, message, Place::of_param(program, at), "no registered archetype fits")
        .caused_by(unregistered_archetype::behind(survey, world, at, |each| survey.mismatch(query, each).is_none()));
    let cause = |mistake: &str, place| {
        Cause::new(&LINT, format!("{mistake}, so nothing can match in"), place, mistake)
            .used_by(survey.phase(at), format!("{} can never match", survey.query(at)))
    };
    let mut nearest: Vec<_> = (world.archetypes.iter())
        .filter_map(|&archetype| Some((archetype, survey.mismatch(query, archetype)?)))
        .filter(|(_, mismatch)| *mismatch != Mismatch::OutsideBinding)
        .collect();
    nearest.sort_by_cached_key(|&(archetype, _)| survey.lacking(query, archetype).len());
    for &(archetype, mismatch) in nearest.iter().take(NEAREST) {
        let place = match mismatch {
            Mismatch::RequiresExcluded { term } => Place::of_member(program, archetype, query.terms[term].component),
            _ => Some(Place::of(&program.archetypes[archetype].item)),
        };
        let reason = survey.explain(query, archetype, mismatch);
        finding = finding.label(place, format!("`{}` {reason}", survey.archetype(archetype)));
    }

    let component = |term: usize| survey.component(query.terms[term].component);
    let Some(&(archetype, mismatch)) = nearest.first() else {
        let binding = query.binding.map_or("AnyArchetype", |binding| survey.archetype(binding));
        let mistake = format!("`{}` registers no `{binding}`", world.name);
        return finding
            .caused_by(cause(&mistake, Place::of_registry(world)))
            .label(Place::of_registry(world), mistake)
            .help(format!("add a concrete archetype that extends `{binding}` to `archetypes(..)`"));
    };
    // The other ways to match nothing are mistakes of one query alone.
    if let Mismatch::RequiresExcluded { term } = mismatch
        && let Some(member) = Place::of_member(program, archetype, query.terms[term].component)
    {
        finding = finding.caused_by(cause(&format!("`{}` is required and cannot be excluded", component(term)), member));
    }
    finding.help(match mismatch {
        Mismatch::RequiresExcluded { term } => {
            format!("remove `Without<{0}>`, or make `{0}` optional", component(term))
        }
        Mismatch::DemandsExcluded { term } => format!(
            "remove `Without<{0}>`, or ask for `Option<&{0}>` instead of demanding it",
            component(term)
        ),
        Mismatch::NoAlternative { .. } => "give the `Or` a member that the query does not exclude".into(),
        Mismatch::NotExact | Mismatch::OutsideBinding => "remove `Exact`, or bind the query to a concrete archetype".into(),
        Mismatch::Lacks { term } => format!(
            "split the query, ask for `Option<&{0}>`, or declare `{0}` in `{1}`",
            component(term),
            survey.archetype(archetype)
        ),
    })
}

#[cfg(test)]
mod tests {
use crate::sketch::{SILENT, after};

#[test]
fn each_way_to_match_nothing_is_found() {
    for query in ["Ship !Hull", "Ship +Target !Target", "Ship !Target |Target", "Any &Hull &Scrap", "Placed exact", "Lone"] {
        let found = after(&[("message", "abstract Lone\nmessage"), ("Res Time", &format!("Res Time, {query}"))]);
        assert_eq!(found, ["unsatisfiable_query: query `c` of `drift` can never match an entity"], "{query}");
    }
}

#[test]
fn excluding_an_optional_or_one_heir_is_fine() {
    assert_eq!(after(&[("Res Time", "Res Time, Ship !Target, Placed !Hull")]), SILENT);
}

#[test]
fn it_is_waived_on_the_system_the_binding_or_the_manifest() {
    for item in ["system drift", "archetype Ship", "manifest Space"] {
        let waived = format!("{item}@unsatisfiable_query");
        assert_eq!(after(&[("Res Time", "Res Time, Ship !Hull"), (item, &waived)]), SILENT);
    }
}

#[test]
fn one_missing_heir_or_one_required_member_is_one_finding() {
    let twice = |query: &str| {
        let with = |old: &str| format!("{old}, {query}");
        after(&[("message", "abstract Lone\nmessage"), ("Res Time", &with("Res Time")), ("Writer Shot", &with("Writer Shot"))])
    };
    let expected = |mistake| [format!("unsatisfiable_query: {mistake}, so nothing can match in `drift` and `fire`")];
    assert_eq!(twice("Lone"), expected("`Space` registers no `Lone`"));
    assert_eq!(twice("Ship !Hull"), expected("`Hull` is required and cannot be excluded"));
    assert_eq!(twice("Ship +Target !Target").len(), 2);
}
}
