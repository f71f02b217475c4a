//! A system of this workspace is in no manifest.

use std::collections::BTreeSet;

use super::{Context, Finding, Level, Lint, Place};
use super::finding::definition;

pub static LINT: Lint = Lint {
    name: "unscheduled_system",
    default: Level::Warn,
    fails_build: false,
    waivable: true,
    summary: "A system of this workspace is in no manifest.",
    explanation: "\
Only what a manifest lists can run, directly or through a schedule. A system that is written and
never listed compiles, and does nothing.

Add it to a manifest's `systems(..)` or to a schedule that one lists, or waive the lint on the
system. A library that no world of the workspace uses is left alone.",
    check,
};

fn check(&Context { survey, .. }: &Context<'_>) -> Vec<Finding> {
    let program = survey.program;
    let scheduled = survey.worlds.iter().flat_map(|world| &world.systems);
    let scheduled: BTreeSet<_> = scheduled.map(|&index| definition(&program.systems[index].item)).collect();
    let mut findings = Vec::new();
    for (index, system) in program.systems.iter().enumerate() {
        let item = &system.item;
        if scheduled.contains(&definition(item)) || !survey.coverage.knows_users_of(item) {
            continue;
        }
        let message = format!("the system `{}` is in no manifest", item.name);
        let finding = Finding::new(&LINT, message, Place::of(item), "never runs").waivable_on_system(program, index);
        let mut schedules = program.schedules.iter();
        findings.push(match schedules.find(|each| each.entries.iter().any(|entry| entry.step.systems().contains(&index))) {
            Some(schedule) => finding
                .label(Place::of(&schedule.item), "lists it, and is in no manifest either")
                .help(format!("add `{}` to a manifest's `systems(..)` or `schedules(..)`", schedule.item.name)),
            None => finding.help(format!("add `{}` to a manifest's `systems(..)`, or to a schedule", item.name)),
        });
    }
    findings
}

#[cfg(test)]
mod tests {
use crate::sketch::{SILENT, after, edited, findings_in, subject};

const LEFT_OUT: (&str, &str) = ("; drift fire", "; fire");

#[test]
fn a_system_must_be_in_some_manifest() {
    assert_eq!(after(&[LEFT_OUT]), ["unscheduled_system: the system `drift` is in no manifest"]);
    assert_eq!(after(&[LEFT_OUT, ("manifest", "manifest Calm = Ship ; drift ; Time\nmanifest")]), SILENT);
    assert_eq!(after(&[LEFT_OUT, ("system drift", "system drift@unscheduled_system")]), SILENT);
}

#[test]
fn a_library_is_left_alone() {
    let mut subject = subject(&edited(&[LEFT_OUT]));
    subject.coverage.open_crates.insert("game".into());
    assert_eq!(findings_in(&subject), SILENT);
}
}
