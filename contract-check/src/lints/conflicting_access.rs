//! Something is written while it is also read or written.

use contracts_model::lints::CONFLICTING_ACCESS as LINT;

use super::{Cause, Check, Context, Finding, Place};
use crate::survey::{Survey, World};
use contracts_model::program::{ParamRef, Step};
use contracts_model::rules::{Contested, ValueKind};
use contracts_model::verify::Violation;

pub const CHECK: Check = Check {
    lint: LINT,
    explanation: "\
Two accesses conflict when one writes a component, resource or message that the other reads or
writes. That is refused within one query, between two parameters of a system, and between the
members of `parallel(..)`. Two queries conflict only if some entity could match both.

Merge the two queries, bind them to archetypes that share no entity, or split them with `With` and
`Without` of one component. Systems that conflict must run one after the other.",
    find,
};

fn find(&Context { survey, .. }: &Context<'_>) -> Vec<Finding> {
    let mut findings = Vec::new();
    for world in &survey.worlds {
        for mistake in &world.mistakes {
            let Violation::Conflict {
                writer,
                other,
                over,
                parallel,
            } = mistake.violation
            else {
                continue;
            };
            let place = |at| match over {
                Contested::Component { component, .. } => {
                    Place::of_term(survey.program, at, component as usize)
                }
                Contested::Value(..) => Place::of_param(survey.program, at),
            };
            if writer == other && !parallel {
                findings.push(Finding::of_mistake(
                    mistake,
                    place(writer),
                    "writes it, and names it again",
                ));
                continue;
            }
            let params = [writer.min(other), writer.max(other)];
            let group = parallel.then(|| group(survey, world, params)).flatten();
            let finding = Finding::of_mistake(mistake, place(other), "used here")
                .label(place(writer), "written here")
                .label(group.clone(), "they run at the same time");
            findings.push(finding.caused_by(cause(survey, params, over, group)));
        }
    }
    findings
}

fn name(survey: &Survey<'_>, over: Contested) -> String {
    let program = survey.program;
    match over {
        Contested::Component { component, .. } => {
            format!("`{}`", survey.component(component as usize))
        }
        Contested::Value(ValueKind::Resource, key) => {
            format!("the resource `{}`", program.resources[key as usize].name)
        }
        Contested::Value(ValueKind::Message, key) => {
            format!("the message `{}`", program.messages[key as usize].item.name)
        }
        Contested::Value(ValueKind::Shared, _) => "one `Shared` value".to_owned(),
    }
}

/// All the pairs that conflict over one thing, in one parallel group or one system, are one mistake.
fn cause(
    survey: &Survey<'_>,
    [first, second]: [ParamRef; 2],
    over: Contested,
    group: Option<Place>,
) -> Cause {
    let thing = name(survey, over);
    let cause = match group {
        Some(group) => Cause::new(
            LINT,
            format!("systems that run in parallel conflict over {thing}:"),
            group,
            "they run at the same time",
        ),
        None => {
            let system = Place::of(&survey.program.systems[second.system].item);
            Cause::new(
                LINT,
                format!("parameters conflict over {thing} in"),
                system,
                "writes it while it also uses it",
            )
        }
    };
    [first, second].into_iter().fold(cause, |cause, at| {
        cause.used_by(survey.phase(at), "used again here")
    })
}

/// Where the two systems are listed side by side.
fn group(survey: &Survey<'_>, world: &World<'_>, params: [ParamRef; 2]) -> Option<Place> {
    let (schedule, entry) = survey.program.entries(world.manifest).into_iter().find(|(_, entry)| {
        matches!(&entry.step, Step::Parallel(group) if params.iter().all(|at| group.contains(&at.system)))
    })?;
    let item = schedule.map_or(&world.manifest.item, |index| {
        &survey.program.schedules[index].item
    });
    Some(Place::within(item, entry.span))
}

#[cfg(test)]
mod tests {
    use crate::sketch::{SILENT, after};

    #[test]
    fn each_kind_of_conflict_is_named() {
        for (old, new, expected) in [
            (
                "*Hull",
                "*Hull &Hull",
                "query `a` of `hit` borrows `Hull` of `Ship` twice, once to write it",
            ),
            (
                "Res Time",
                "Wreck &Position",
                "system `drift` writes `Position` of `Wreck` through one parameter and uses it through another",
            ),
            (
                "Res Time",
                "Res Time, ResMut Time",
                "system `drift` writes `Time` through one parameter and uses it through another",
            ),
            (
                "fire hit",
                "fire+hit",
                "system `fire` writes `Shot`, which system `hit` uses in the same `parallel` group",
            ),
        ] {
            assert_eq!(
                after(&[(old, new)]),
                [format!("conflicting_access: {expected}")]
            );
        }
    }

    #[test]
    fn queries_that_share_no_entity_are_fine() {
        assert_eq!(
            after(&[("Placed *Position", "Ship *Position, Wreck *Position")]),
            SILENT
        );
        assert_eq!(
            after(&[("Ship *Hull", "Ship *Hull +Target, Ship *Hull !Target")]),
            SILENT
        );
    }

    #[test]
    fn all_the_pairs_over_one_thing_are_one_finding() {
        let expected =
            "conflicting_access: parameters conflict over the resource `Time` in `drift`";
        assert_eq!(
            after(&[("Res Time", "Res Time, ResMut Time, ResMut Time")]),
            [expected]
        );
        let group = (
            "manifest",
            "system a = ResMut Time\nsystem b = Res Time\nmanifest",
        );
        let expected = "conflicting_access: systems that run in parallel conflict over the resource `Time`: `drift`, `a` and `b`";
        assert_eq!(after(&[group, ("; drift", "; drift+a+b")]), [expected]);
    }
}
