//! No registered archetype can match a query.

use contracts_model::lints::UNSATISFIABLE_QUERY as LINT;

use super::{Cause, Check, Context, Finding, Place, unregistered_archetype};
use crate::survey::{Survey, World};
use contracts_model::program::Mistake;
use contracts_model::rules::Mismatch;
use contracts_model::verify::Violation;

pub const CHECK: Check = Check {
    lint: LINT,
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
    find,
};

/// How many archetypes a finding shows.
const NEAREST: usize = 3;

fn find(&Context { survey, .. }: &Context<'_>) -> Vec<Finding> {
    let mut findings = Vec::new();
    for world in &survey.worlds {
        findings.extend(
            world
                .mistakes
                .iter()
                .filter_map(|mistake| describe(survey, world, mistake)),
        );
    }
    findings
}

fn describe(survey: &Survey<'_>, world: &World<'_>, mistake: &Mistake<'_>) -> Option<Finding> {
    let Violation::Unsatisfiable { at } = mistake.violation else {
        return None;
    };
    let (program, query) = (survey.program, survey.program.param(at).query()?);
    let mut finding = Finding::of_mistake(
        mistake,
        Place::of_param(program, at),
        "no registered archetype fits",
    )
    .caused_by(unregistered_archetype::behind(survey, world, at, |each| {
        survey.mismatch(query, each).is_none()
    }));
    let cause = |mistake: &str, place| {
        Cause::new(
            LINT,
            format!("{mistake}, so nothing can match in"),
            place,
            mistake,
        )
        .used_by(
            survey.phase(at),
            format!("{} can never match", survey.query(at)),
        )
    };
    let mut nearest: Vec<_> = (world.archetypes.iter())
        .filter_map(|&archetype| Some((archetype, survey.mismatch(query, archetype)?)))
        .filter(|(_, mismatch)| *mismatch != Mismatch::OutsideBinding)
        .collect();
    nearest.sort_by_cached_key(|&(archetype, _)| survey.lacking(query, archetype).len());
    for &(archetype, mismatch) in nearest.iter().take(NEAREST) {
        let place = match mismatch {
            Mismatch::RequiresExcluded { term } => {
                Place::of_member(program, archetype, query.terms[term].component)
            }
            _ => Some(Place::of(&program.archetypes[archetype].item)),
        };
        let reason = survey.explain(query, archetype, mismatch);
        finding = finding.label(place, format!("`{}` {reason}", survey.archetype(archetype)));
    }

    Some(match nearest.first() {
        None => {
            let binding = query
                .binding
                .map_or("AnyArchetype", |binding| survey.archetype(binding));
            let (lack, place) = (
                format!("`{}` registers no `{binding}`", world.name),
                Place::of_registry(world),
            );
            finding
                .caused_by(cause(&lack, place.clone()))
                .label(place, lack)
        }
        Some(&(archetype, Mismatch::RequiresExcluded { term })) => {
            let component = query.terms[term].component;
            let fact = format!(
                "`{}` is required and cannot be excluded",
                survey.component(component)
            );
            let member = Place::of_member(program, archetype, component);
            finding.caused_by(member.map(|member| cause(&fact, member)))
        }
        // The other ways to match nothing are mistakes of one query alone.
        Some(_) => finding,
    })
}

#[cfg(test)]
mod tests {
    use crate::sketch::{SILENT, after};

    #[test]
    fn each_way_to_match_nothing_is_found() {
        for query in [
            "Ship !Hull",
            "Ship +Target !Target",
            "Ship !Target |Target",
            "Any &Hull &Scrap",
            "Placed exact",
            "Lone",
        ] {
            let found = after(&[
                ("message", "abstract Lone\nmessage"),
                ("Res Time", &format!("Res Time, {query}")),
            ]);
            assert_eq!(
                found,
                ["unsatisfiable_query: query `c` of `drift` can never match"],
                "{query}"
            );
        }
    }

    #[test]
    fn excluding_an_optional_or_one_heir_is_fine() {
        assert_eq!(
            after(&[("Res Time", "Res Time, Ship !Target, Placed !Hull")]),
            SILENT
        );
    }

    #[test]
    fn it_is_waived_on_the_system_the_binding_or_the_manifest() {
        for item in ["system drift", "archetype Ship", "manifest Space"] {
            let waived = format!("{item}@unsatisfiable_query");
            assert_eq!(
                after(&[("Res Time", "Res Time, Ship !Hull"), (item, &waived)]),
                SILENT
            );
        }
    }

    #[test]
    fn one_missing_heir_or_one_required_member_is_one_finding() {
        let twice = |query: &str| {
            let with = |old: &str| format!("{old}, {query}");
            after(&[
                ("message", "abstract Lone\nmessage"),
                ("Res Time", &with("Res Time")),
                ("Writer Shot", &with("Writer Shot")),
            ])
        };
        let expected = |mistake| {
            [format!(
                "unsatisfiable_query: {mistake}, so nothing can match in `drift` and `fire`"
            )]
        };
        assert_eq!(twice("Lone"), expected("`Space` registers no `Lone`"));
        assert_eq!(
            twice("Ship !Hull"),
            expected("`Hull` is required and cannot be excluded")
        );
        assert_eq!(twice("Ship +Target !Target").len(), 2);
    }
}
