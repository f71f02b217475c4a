//! A query demands an optional that no reachable code attaches.

use std::collections::BTreeSet;

use contracts_model::lints::NEVER_ATTACHED as LINT;

use super::population::{Population, judge_queries};
use super::{Cause, Check, Context, Finding, Place};
use crate::survey::{Survey, SurveyedQuery};
use crate::wording::list;
use contracts_model::rules::{self, FlatArchetype};

pub const CHECK: Check = Check {
    lint: LINT,
    explanation: "\
The query is valid, and still matches nothing: no code that `main` can reach spawns its archetypes
with that optional, inserts it, or converts an entity that has it. Inserts through a handle to an
ancestor or an erased handle count, and so do chains of conversions.

It is judged only where the whole program is known: in a debug build of the binaries that make the
world. A save that they load is taken to hold only what they can make. Attach the component
somewhere, or remove the system. It can be waived on the member, an archetype that the query matches,
the system or the manifest.",
    find,
};

fn find(&Context { survey, .. }: &Context<'_>) -> Vec<Finding> {
    judge_queries(survey, |surveyed, population| {
        judge(survey, surveyed, population)
    })
}

fn judge(
    survey: &Survey<'_>,
    surveyed: &SurveyedQuery<'_>,
    population: &Population,
) -> Option<Finding> {
    let program = survey.program;
    let mut missing = BTreeSet::new();
    for &archetype in &surveyed.matches {
        let Some(possible) = population.get(&archetype) else {
            continue;
        };
        // The archetype as it would be if it did not declare what it never gets.
        let declared = survey.analysis.flat(archetype);
        let members = declared.members.iter().copied();
        let members: Vec<_> = members
            .filter(|member| possible.contains(&(member.component as usize)))
            .collect();
        let actual = FlatArchetype {
            members: &members,
            ..declared
        };
        survey
            .analysis
            .with_flat(surveyed.query, |query| rules::mismatch(query, &actual))?;
        let demands = surveyed
            .query
            .terms
            .iter()
            .filter(|term| term.kind.demands());
        let demands = demands.map(|term| term.component);
        let absent =
            demands.filter(|&each| survey.declares(archetype, each) && !possible.contains(&each));
        missing.extend(absent.map(|component| (archetype, component)));
    }
    // With nothing spawned at all, `never_spawned` speaks.
    let &(holder, first) = missing.first()?;
    let names: BTreeSet<_> = missing
        .iter()
        .map(|&(_, component)| survey.component(component))
        .collect();
    let names = list(names, "or");
    let message = format!(
        "{} matches nothing: no code attaches {names}",
        survey.query(surveyed.at)
    );
    let headline = format!("no code attaches {names}, so nothing matches in");
    let cause = Cause::new(
        LINT,
        headline,
        Place::of_member(program, holder, first)?,
        "optional, and never attached",
    )
    .used_by(
        survey.phase(surveyed.at),
        format!("{} demands it", survey.query(surveyed.at)),
    );
    let mut finding = Finding::new(
        LINT,
        message,
        Place::of_term(program, surveyed.at, first),
        "demanded here",
    )
    .caused_by(cause)
    .help(format!(
        "give an entity {names} in a `spawn`, `insert` or `convert`, or remove the query"
    ));
    for (archetype, component) in missing {
        finding = finding.label(
            Place::of_member(program, archetype, component),
            "optional, and never attached",
        );
        for (owner, member) in program.members(archetype) {
            if member.component == component {
                finding = finding.waivable_on(&program.archetypes[owner].item, &member.waivers);
            }
        }
    }
    Some(finding)
}

#[cfg(test)]
mod tests {
    use crate::sketch::{SILENT, after, hosted};

    const NEVER: &str =
        "never_attached: query `a` of `fire` matches nothing: no code attaches `Target`";
    const UNATTACHED: (&str, &str) = ("attach Ship Target, ", "");

    #[test]
    fn a_demanded_optional_must_be_attached() {
        assert_eq!(after(&[UNATTACHED]), [NEVER]);
        assert_eq!(after(&[("attach Ship", "attach Wreck")]), [NEVER]);
        assert_eq!(after(&[UNATTACHED, ("&Target", "?Target")]), SILENT);
        assert_eq!(after(&[UNATTACHED, ("&Target", "|Target |Hull")]), SILENT);
        assert_eq!(
            after(&[UNATTACHED, ("Target?", "Target?@never_attached")]),
            SILENT
        );
    }

    #[test]
    fn an_ancestors_or_an_erased_handle_counts() {
        assert_eq!(after(&[("attach Ship", "attach Placed")]), SILENT);
        assert_eq!(after(&[("attach Ship", "attach Any")]), SILENT);
    }

    #[test]
    fn conversions_carry_it_only_through_archetypes_that_declare_it() {
        let chain = |middle: &str| {
            after(&[
                ("message", "archetype Egg = Target\nmessage"),
                ("= Scrap", middle),
                ("Wreck ;", "Wreck Egg ;"),
                (
                    "attach Ship Target",
                    "spawn Egg, convert Egg Wreck, convert Wreck Ship",
                ),
            ])
        };
        assert_eq!(chain("= Scrap Target?@dead_optional"), SILENT);
        assert_eq!(chain("= Scrap"), [NEVER]);
    }

    #[test]
    fn it_is_silent_where_the_program_is_unknown() {
        assert_eq!(
            after(&[(
                "reach = spawn Ship, attach Ship Target, convert Ship Wreck",
                ""
            )]),
            SILENT
        );
    }

    #[test]
    fn loading_a_save_attaches_nothing() {
        assert_eq!(hosted(&[UNATTACHED], "load"), [NEVER]);
    }

    #[test]
    fn one_optional_is_one_finding() {
        let twice = ("*Hull", "*Hull +Target");
        let expected =
            "never_attached: no code attaches `Target`, so nothing matches in `fire` and `hit`";
        assert_eq!(after(&[UNATTACHED, twice]), [expected]);
        assert_eq!(
            after(&[
                UNATTACHED,
                twice,
                ("system hit", "system hit@never_attached")
            ]),
            [NEVER]
        );
    }
}
