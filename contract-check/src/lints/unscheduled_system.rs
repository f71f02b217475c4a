//! A system of this workspace is in no manifest.

use std::collections::{BTreeMap, BTreeSet};

use contracts_model::lints::UNSCHEDULED_SYSTEM as LINT;
use contracts_model::program::{Item, Program, schedules_among};

use super::finding::definition;
use super::{Cause, Check, Finding, LintInput, Place};

pub const CHECK: Check = Check {
    lint: LINT,
    explanation: "\
Only what a manifest lists can run, directly or through a schedule. A system that is written and
never listed compiles, and does nothing.

Add it to a manifest's `systems(..)` or to a schedule that one lists, or waive the lint on the
system. A library that no world of the workspace uses is left alone.",
    find,
};

fn find(&LintInput { survey, .. }: &LintInput<'_>) -> Vec<Finding> {
    let program = survey.program;
    let scheduled = survey.worlds.iter().flat_map(|world| &world.systems);
    let scheduled: BTreeSet<_> = scheduled
        .map(|&index| definition(&program.systems[index].item))
        .collect();
    let schedules = outermost_schedules(program);
    let mut findings = Vec::new();
    for (index, system) in program.systems.iter().enumerate() {
        let item = &system.item;
        if scheduled.contains(&definition(item)) || !survey.coverage.knows_users_of(item) {
            continue;
        }
        let name = &item.name;
        let message = format!("the system `{name}` is in no manifest");
        let finding = Finding::new(LINT, message, Place::of(item), "never runs")
            .waivable_on_system(program, index);
        let Some(schedule) = schedules.get(&index) else {
            let help = format!("add `{name}` to a manifest's `systems(..)`, or to a schedule");
            findings.push(finding.help(help));
            continue;
        };
        let (place, schedule) = (Place::of(schedule), &schedule.name);
        let headline = format!("the schedule `{schedule}` is in no manifest, so nothing runs");
        let cause = Cause::new(LINT, headline, place.clone(), "in no manifest");
        let help = format!("add `{schedule}` to a manifest's `systems(..)` or `schedules(..)`");
        let finding = finding
            .caused_by(cause.used_by(name, "never runs"))
            .label(place, "lists it, and is in no manifest either");
        findings.push(finding.help(help));
    }
    findings
}

/// For each system that is in a schedule, the outermost schedule that would run it.
fn outermost_schedules(program: &Program) -> BTreeMap<usize, &Item> {
    let schedules = &program.schedules;
    let nested = BTreeSet::from_iter(schedules.iter().flat_map(|it| schedules_among(&it.entries)));
    let (mut found, mut seen) = (BTreeMap::new(), BTreeSet::new());
    for outermost in (0..schedules.len()).filter(|index| !nested.contains(index)) {
        let mut pending = vec![outermost];
        while let Some(schedule) = pending.pop() {
            let entries = &schedules[schedule].entries;
            for &system in entries.iter().flat_map(|entry| entry.step.systems()) {
                found.entry(system).or_insert(&schedules[outermost].item);
            }
            pending.extend(schedules_among(entries).filter(|&each| seen.insert(each)));
        }
    }
    found
}

#[cfg(test)]
mod tests {
    use crate::testing::{SILENT, check, check_silent, check_waivable, messages, read};

    #[test]
    fn a_system_must_be_in_some_manifest_unless_it_is_a_librarys() {
        let program = "
            #[system] fn drift() {}
            //           ^^^^^ unscheduled_system: the system `drift` is in no manifest
            #[manifest(systems())] struct Space;
            ";
        check_waivable(program, "unscheduled_system", &["fn drift"]);
        check_silent(&format!(
            "{program} #[manifest(systems(drift))] struct Calm;"
        ));

        let mut library = read(program);
        library.coverage.open_crates.insert("game".into());
        assert_eq!(messages(&library), SILENT);
    }

    #[test]
    fn a_schedule_that_is_left_out_is_one_finding() {
        check(
            "
            #[system] fn a() {}
            #[system] fn b() {}
            #[schedule(a)] struct Inner;
            #[schedule(Inner, b, a)] struct Outer;
            //                              ^^^^^ unscheduled_system:
            // | the schedule `Outer` is in no manifest, so nothing runs `a` and `b`
            #[manifest(systems())] struct Space;
            ",
        );
    }
}
