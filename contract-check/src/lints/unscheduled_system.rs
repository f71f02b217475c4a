//! A system of this workspace is in no manifest.

use std::collections::{BTreeMap, BTreeSet};

use contracts_model::lints::UNSCHEDULED_SYSTEM as LINT;

use super::finding::definition;
use super::{Cause, Check, Context, Finding, Place};
use contracts_model::program::schedules_among;
use contracts_model::program::{Item, Program};

pub const CHECK: Check = Check {
    lint: LINT,
    explanation: "\
Only what a manifest lists can run, directly or through a schedule. A system that is written and
never listed compiles, and does nothing.

Add it to a manifest's `systems(..)` or to a schedule that one lists, or waive the lint on the
system. A library that no world of the workspace uses is left alone.",
    find,
};

fn find(&Context { survey, .. }: &Context<'_>) -> Vec<Finding> {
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
        let message = format!("the system `{}` is in no manifest", item.name);
        let finding = Finding::new(LINT, message, Place::of(item), "never runs")
            .waivable_on_system(program, index);
        findings.push(match schedules.get(&index) {
            Some(schedule) => {
                let headline = format!(
                    "the schedule `{}` is in no manifest, so nothing runs",
                    schedule.name
                );
                finding
                    .caused_by(
                        Cause::new(LINT, headline, Place::of(schedule), "in no manifest")
                            .used_by(&item.name, "never runs"),
                    )
                    .label(
                        Place::of(schedule),
                        "lists it, and is in no manifest either",
                    )
                    .help(format!(
                        "add `{}` to a manifest's `systems(..)` or `schedules(..)`",
                        schedule.name
                    ))
            }
            None => finding.help(format!(
                "add `{}` to a manifest's `systems(..)`, or to a schedule",
                item.name
            )),
        });
    }
    findings
}

/// For each system that is in a schedule, the outermost schedule that would run it.
fn outermost_schedules(program: &Program) -> BTreeMap<usize, &Item> {
    let nested: BTreeSet<_> = program
        .schedules
        .iter()
        .flat_map(|each| schedules_among(&each.entries))
        .collect();
    let (mut found, mut seen) = (BTreeMap::new(), BTreeSet::new());
    for outermost in (0..program.schedules.len()).filter(|index| !nested.contains(index)) {
        let mut pending = vec![outermost];
        while let Some(schedule) = pending.pop() {
            let entries = &program.schedules[schedule].entries;
            for &system in entries.iter().flat_map(|entry| entry.step.systems()) {
                found
                    .entry(system)
                    .or_insert(&program.schedules[outermost].item);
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
