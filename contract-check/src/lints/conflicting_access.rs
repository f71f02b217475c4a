//! Something is written while it is also read or written.

use super::{Context, Finding, Level, Lint, Place};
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
                findings.push(finding.label(group, "they run at the same time"));
            }
        }
    }
    findings
}

fn describe(survey: &Survey<'_>, [first, second]: [ParamRef; 2], over: Contested, parallel: bool) -> Finding {
    let program = survey.program;
    let thing = match over {
        Contested::Component { component, archetype } => {
            format!("`{}` of `{}`", survey.component(component), survey.archetype(archetype))
        }
        Contested::Resource(index) => format!("the resource `{}`", program.resources[index].name),
        Contested::Message(index) => format!("the message `{}`", program.messages[index].item.name),
        Contested::Shared => "one `Shared` value".to_owned(),
    };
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
}
