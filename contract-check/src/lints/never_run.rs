//! A manifest lists a schedule that no reachable code runs.

use std::collections::BTreeSet;

use contracts_model::lints::NEVER_RUN as LINT;
use contracts_model::program::Listed;

use super::{Cause, Check, Finding, LintInput, Place};
use crate::survey::{Survey, World};

pub const CHECK: Check = Check {
    lint: LINT,
    explanation: "\
A tick runs the manifest's `systems(..)`. What is in `schedules(..)` runs only when the host calls
`world.run::<Name>()`, and no code that `main` can reach does that for this schedule. It is not a
step of the tick either, or of a schedule that is run.

It is judged only where the whole program is known: in a debug build of the binaries that make the
world. Run the schedule, move it to `systems(..)`, or remove it. A waiver on the manifest covers all
its schedules. To cover only this one, put the waiver on one of its systems.",
    find,
};

fn find(&LintInput { survey, .. }: &LintInput<'_>) -> Vec<Finding> {
    let mut findings = Vec::new();
    for world in &survey.worlds {
        let (Some(_), Some(host)) = (world.reach, world.host) else {
            continue;
        };
        let started = world.ticked_schedules().chain(host.ran.iter().copied());
        let run = survey.program.nested_schedules(started);
        let listed = world.manifest.schedules.iter();
        let idle = listed.filter(|listed| !run.contains(&listed.index));
        findings.extend(idle.map(|listed| describe(survey, world, listed)));
    }
    findings
}

fn describe(survey: &Survey<'_>, world: &World<'_>, listed: &Listed) -> Finding {
    let program = survey.program;
    let schedule = &program.schedules[listed.index].item;
    let name = &schedule.name;
    let message = format!("no code runs the schedule `{name}`");
    let headline = format!("{message}, which is listed by");
    let cause = Cause::new(LINT, headline, Place::of(schedule), "never runs")
        .used_by(world.name, format!("listed by `{}`", world.name));
    let help = format!(
        "call `world.run::<{name}>()`, or move it to `systems(..)` to run it in every tick"
    );
    let place = Place::within(&world.manifest.item, listed.span);
    let finding = Finding::new(LINT, message, place, "listed here")
        .label(Place::of(schedule), "never runs")
        .judged_on_binaries_of(world)
        .help(help)
        .caused_by(cause)
        .waivable_on_manifest(world);
    let parts = program.nested_schedules([listed.index]).into_iter();
    let entries = parts.flat_map(|part| &program.schedules[part].entries);
    let systems: BTreeSet<_> = entries.flat_map(|entry| entry.step.systems()).collect();
    systems.into_iter().fold(finding, |finding, &system| {
        finding.waivable_on_system(program, system)
    })
}

#[cfg(test)]
mod tests {
    use crate::testing::{SILENT, check, check_silent, check_waivable, messages, read, waived};

    #[test]
    fn a_schedule_is_run_by_the_host_the_tick_or_another_schedule() {
        let program = "
            #[system] fn place() {}
            #[schedule(place)] struct Place;
            #[schedule(Place)] struct Setup;
            #[manifest(systems(), schedules(Setup, Place))] struct Space;
            //                              ^^^^^ never_run: no code runs the schedule `Setup`
            fn main() { World::new(Space).run::<Place>(); }
            ";
        check(program);
        check_silent(&program.replace("run::<Place>", "run::<Setup>"));
        let ticked = program.replace("systems()", "systems(Setup)");
        check_silent(&ticked.replace(".run::<Place>()", ""));
    }

    #[test]
    fn it_is_waived_on_the_manifest_or_a_system_and_needs_the_whole_program() {
        let program = "
            #[system] fn place() {}
            #[schedule(place)] struct Place;
            #[schedule(Place)] struct Setup;
            #[manifest(schedules(Setup, Place))] struct Space;
            //                   ^^^^^ never_run: no code runs the schedule `Setup`
            //                          ^^^^^ never_run: no code runs the schedule `Place`
            fn main() { World::new(Space); }
            ";
        let items = ["struct Space", "fn place"];
        check_waivable(program, "never_run", &items);

        let mut partly_seen = read(program);
        partly_seen.coverage.reach.clear();
        assert_eq!(messages(&partly_seen), SILENT);

        // Without the host it is not judged, so a waiver is not stale either.
        let with_waiver = items.map(|item| waived(program, "never_run", item));
        for program in [program, &with_waiver[0], &with_waiver[1]] {
            let mut hostless = read(program);
            hostless.coverage.hosts.clear();
            assert_eq!(messages(&hostless), SILENT);
        }
    }

    #[test]
    fn a_waiver_is_stale_once_the_schedule_is_run() {
        check(
            "
            #[contract(allow(never_run))] #[system] fn place() {}
            //               ^^^^^^^^^ stale_waiver: this waiver of `never_run` waives nothing
            #[schedule(place)] struct Setup;
            #[contract(allow(never_run))] #[manifest(schedules(Setup))] struct Space;
            //               ^^^^^^^^^ stale_waiver: this waiver of `never_run` waives nothing
            fn main() { World::new(Space).run::<Setup>(); }
            ",
        );
    }

    #[test]
    fn a_schedule_of_two_manifests_is_one_finding() {
        check(
            "
            #[schedule()] struct Setup;
            //                   ^^^^^ never_run:
            // | no code runs the schedule `Setup`, which is listed by `Space` and `Other`
            #[manifest(schedules(Setup))] struct Space;
            #[manifest(schedules(Setup))] struct Other;
            fn main() { World::new(Space); World::new(Other); }
            ",
        );
    }
}
