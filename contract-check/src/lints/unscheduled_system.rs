//! A system of this workspace is in no manifest.

use std::collections::{BTreeMap, BTreeSet};

use contracts_model::lints::UNSCHEDULED_SYSTEM as LINT;
use contracts_model::program::{Item, Program, System, entries_among, schedules_among};

use super::finding::definition;
use super::{Cause, Check, Finding, LintInput, Place};
use crate::survey::{Survey, as_listed, is_template};

pub const CHECK: Check = Check {
    lint: LINT,
    explanation: "\
Only what a manifest lists can run, directly or through a schedule. A system that is written and
never listed compiles, and does nothing.

Add it to a manifest's `systems(..)` or to a schedule that one lists, or waive the lint on the
system. A condition is listed in a `when(..)` or a `repeat(..)`, and a generic system with its
arguments. What a `without(..)` leaves out is left alone, and so is a library that no world of the
workspace uses.",
    find,
};

fn find(&LintInput { survey, .. }: &LintInput<'_>) -> Vec<Finding> {
    let program = survey.program;
    let schedules = outermost_schedules(program);
    let mut findings = Vec::new();
    for index in unscheduled(survey) {
        let system = &program.systems[index];
        let (item, name) = (&system.item, &system.item.name);
        let kind = if system.is_condition {
            "condition"
        } else {
            "system"
        };
        let message = format!("the {kind} `{name}` is in no manifest");
        let finding = Finding::new(LINT, message, Place::of(item), "never runs")
            .waivable_on_system(program, index);
        let Some(schedule) = schedules.get(&index) else {
            findings.push(finding.help(how_to_list(system)));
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

/// The systems that this lint is about, waived or not.
pub(super) fn unscheduled(survey: &Survey<'_>) -> BTreeSet<usize> {
    let program = survey.program;
    let scheduled = survey.worlds.iter().flat_map(|world| &world.systems);
    let left_out = program.schedules.iter().flat_map(|each| &each.left_out);
    let intended = scheduled.chain(left_out);
    let intended = BTreeSet::from_iter(intended.map(|&it| definition(&program.systems[it].item)));
    let is_unscheduled = |&index: &usize| {
        let system = &program.systems[index];
        !intended.contains(&definition(&system.item))
            && survey.coverage.knows_users_of(&system.item)
            // Once a generic system has instantiations, they answer for it.
            && survey.generics.instances_of(system).is_empty()
    };
    (0..program.systems.len()).filter(is_unscheduled).collect()
}

fn how_to_list(system: &System) -> String {
    let mut entry = as_listed(&system.item.name);
    if system.is_condition {
        entry = format!("when({entry}, ..)");
    }
    let arguments = match is_template(system) {
        true => ", once for each choice of its arguments",
        false => "",
    };
    format!("add `{entry}` to a manifest's `systems(..)`, or to a schedule{arguments}")
}

/// For each system that is in a schedule, the outermost schedule that would run it.
fn outermost_schedules(program: &Program) -> BTreeMap<usize, &Item> {
    let schedules = &program.schedules;
    let whole = |index: usize| {
        let item = &schedules[index].item;
        (&item.file, item.span, schedules[index].whole_name())
    };
    // A schedule is nested if what `without(..)` makes of it is.
    let nested = schedules.iter().flat_map(|it| schedules_among(&it.entries));
    let nested = BTreeSet::from_iter(nested.map(whole));
    let (mut found, mut seen) = (BTreeMap::new(), BTreeSet::new());
    for outermost in (0..schedules.len()).filter(|&index| !nested.contains(&whole(index))) {
        let mut pending = vec![outermost];
        while let Some(schedule) = pending.pop() {
            let entries = &schedules[schedule].entries;
            for &system in entries_among(entries)
                .iter()
                .flat_map(|it| it.step.systems())
            {
                found.entry(system).or_insert(&schedules[outermost].item);
            }
            pending.extend(schedules_among(entries).filter(|&each| seen.insert(each)));
        }
    }
    found
}

#[cfg(test)]
mod tests {
    use crate::testing::{SILENT, check, check_silent, check_waivable, findings, messages, read};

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

    #[test]
    fn a_generic_system_needs_one_instantiation_and_a_condition_a_when() {
        let program = "
            #[system] fn cool<T>() {}
            //           ^^^^ unscheduled_system: the system `cool<T>` is in no manifest
            #[system] fn ready() -> bool {}
            //           ^^^^^ unscheduled_system: the condition `ready` is in no manifest
            #[manifest(systems())] struct Space;
            ";
        check(program);
        let found = findings(&read(program));
        assert!(found[0].help.starts_with("add `cool::<T>` to"));
        assert!(found[1].help.starts_with("add `when(ready, ..)` to"));
        check_silent(&program.replace("systems()", "systems(when(ready, cool::<Shot>))"));
        check_silent(&program.replace("systems()", "on_load(repeat(ready, cool::<Shot>))"));
    }

    #[test]
    fn what_without_leaves_out_is_meant() {
        let program = "
            #[system] fn ready() -> bool {}
            #[system] fn fall<T>() {}
            #[system] fn drag<T>() {}
            #[schedule(when(ready, fall::<Air>), drag::<Air>)] struct Physics;
            #[schedule(without(Physics, drag))] struct Outer;
            //                                         ^^^^^ unscheduled_system:
            // | the schedule `Outer` is in no manifest, so nothing runs `ready` and `fall<Air>`
            #[manifest(systems())] struct Space;
            ";
        check(program);
        check_silent(&program.replace("systems()", "systems(Outer)"));
    }
}
