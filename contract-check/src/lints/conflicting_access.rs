//! Something is written while it is also read or written.

use super::{Cause, Context, Finding, Level, Lint, Place};
use crate::model::{Contested, ParamRef, Step, Violation};
use crate::survey::{Survey, World};

pub static LINT: Lint = Lint {
    name: "conflicting_access",
    default: Level::Deny,
    fails_build: true,
    waivable: false,
    summary: "Something is written while it is also read or written.",
    explanation: "\
Two accesses conflict when one writes a component, resource or message that the other reads or
writes. That is refused within one query, between two parameters of a system, and between the
members of `parallel(..)`. Two queries conflict only if some entity could match both.

Merge the two queries, bind them to archetypes that share no entity, or split them with `With` and
`Without` of one component. Systems that conflict must run one after the other.",
    check,
};

fn check(&Context { survey, .. }: &Context<'_>) -> Vec<Finding> {
    let mut findings = Vec::new();
    for world in &survey.worlds {
        for violation in &world.violations {
            if let Violation::Conflict { first, second, over, parallel } = *violation {
                let finding = describe(survey, [first, second], over, parallel);
                let group = parallel.then(|| group(survey, world, [first, second])).flatten();
                let cause = (first != second).then(|| cause(survey, [first, second], over, group.clone()));
                findings.push(finding.label(group, "they run at the same time").caused_by(cause));
            }
        }
    }
    findings
}

fn describe(survey: &Survey<'_>, [first, second]: [ParamRef; 2], over: Contested, parallel: bool) -> Finding {
    let program = survey.program;
    let mut thing = name(survey, over);
    if let Contested::Component { archetype, .. } = over {
        thing += &format!(" of `{}`", survey.archetype(archetype));
    }
    let place = |at| match over {
        Contested::Component { component, .. } => Place::of_term(program, at, component),
        _ => Place::of_param(program, at),
    };
    let system = survey.phase(second);
    let (message, help) = if parallel {
        let message = format!("`{}` and `{system}` run in parallel, and conflict over {thing}", survey.phase(first));
        (message, "take one of them out of `parallel(..)`")
    } else if first == second {
        let message = format!("{} conflicts with itself over {thing}", survey.query(first));
        let finding = Finding::new(&LINT, message, place(first), "writes it, and names it again");
        return finding.help("keep only the term that writes, which can read too; a `View` reads every component");
    } else {
        let help = match over {
            Contested::Component { .. } => "merge the two queries, or split them with `With` and `Without` of one component",
            _ => "keep one of the two, or move the other to a system of its own",
        };
        (format!("two parameters of `{system}` conflict over {thing}"), help)
    };
    Finding::new(&LINT, message, place(second), "used again here, and one of the two writes")
        .label(place(first), "first used here")
        .help(help)
}

fn name(survey: &Survey<'_>, over: Contested) -> String {
    match over {
        Contested::Component { component, .. } => format!("`{}`", survey.component(component)),
        Contested::Resource(index) => format!("the resource `{}`", survey.program.resources[index].name),
        Contested::Message(index) => format!("the message `{}`", survey.program.messages[index].item.name),
        Contested::Shared => "one `Shared` value".to_owned(),
    }
}

/// All the pairs that conflict over one thing, in one parallel group or one system, are one mistake.
fn cause(survey: &Survey<'_>, [first, second]: [ParamRef; 2], over: Contested, group: Option<Place>) -> Cause {
    let thing = name(survey, over);
    let cause = match group {
        Some(group) => Cause::new(&LINT, format!("systems that run in parallel conflict over {thing}:"), group, "they run at the same time"),
        None => {
            let system = Place::of(&survey.program.systems[second.system].item);
            Cause::new(&LINT, format!("parameters conflict over {thing} in"), system, "writes it while it also uses it")
        }
    };
    [first, second].into_iter().fold(cause, |cause, at| cause.used_by(survey.phase(at), "used again here"))
}

/// Where the two systems are listed side by side.
fn group(survey: &Survey<'_>, world: &World<'_>, params: [ParamRef; 2]) -> Option<Place> {
    let (schedule, entry) = survey.program.entries(world.manifest).into_iter().find(|(_, entry)| {
        matches!(&entry.step, Step::Parallel(group) if params.iter().all(|at| group.contains(&at.system)))
    })?;
    let item = schedule.map_or(&world.manifest.item, |index| &survey.program.schedules[index].item);
    Some(Place::within(item, entry.span))
}

#[cfg(test)]
mod tests {
use crate::sketch::{SILENT, after};

#[test]
fn each_kind_of_conflict_is_named() {
    for (old, new, expected) in [
        ("*Hull", "*Hull &Hull", "query `a` of `hit` conflicts with itself over `Hull` of `Ship`"),
        ("Res Time", "Wreck &Position", "two parameters of `drift` conflict over `Position` of `Wreck`"),
        ("Res Time", "Res Time, ResMut Time", "two parameters of `drift` conflict over the resource `Time`"),
        ("fire hit", "fire+hit", "`fire` and `hit` run in parallel, and conflict over the message `Shot`"),
    ] {
        assert_eq!(after(&[(old, new)]), [format!("conflicting_access: {expected}")]);
    }
}

#[test]
fn queries_that_share_no_entity_are_fine() {
    assert_eq!(after(&[("Placed *Position", "Ship *Position, Wreck *Position")]), SILENT);
    assert_eq!(after(&[("Ship *Hull", "Ship *Hull +Target, Ship *Hull !Target")]), SILENT);
}

#[test]
fn all_the_pairs_over_one_thing_are_one_finding() {
    let expected = "conflicting_access: parameters conflict over the resource `Time` in `drift`";
    assert_eq!(after(&[("Res Time", "Res Time, ResMut Time, ResMut Time")]), [expected]);
    let group = ("manifest", "system a = ResMut Time\nsystem b = Res Time\nmanifest");
    let expected = "conflicting_access: systems that run in parallel conflict over the resource `Time`: `drift`, `a` and `b`";
    assert_eq!(after(&[group, ("; drift", "; drift+a+b")]), [expected]);
}
}
