//! A manifest lists a schedule that no reachable code runs.

use contracts_model::lints::NEVER_RUN as LINT;
use contracts_model::program::{Listed, schedules_among};

use super::{Cause, Check, Finding, LintInput, Place};
use crate::survey::{Survey, World, systems_under};
use crate::wording::list;

pub const CHECK: Check = Check {
    lint: LINT,
    explanation: "\
A tick runs the manifest's `systems(..)`. What is in `schedules(..)` runs only when the host calls
`world.run::<Name>()`, and no code that `main` can reach does that for this schedule. It is not a
step of the tick either, or of a schedule that is run.

What is in `on_load(..)` runs only after a save is loaded, or a history is restored or forked. If no
such code is reachable, the systems that only `on_load` has never run. A snapshot does not run them.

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
        let loaded = schedules_among(&world.manifest.on_load).filter(|_| host.loads);
        let run = survey.program.nested_schedules(started.chain(loaded));
        let listed = world.manifest.schedules.iter();
        let idle = listed.filter(|listed| !run.contains(&listed.index));
        findings.extend(idle.map(|listed| describe(survey, world, listed)));
        if !host.loads {
            findings.extend(never_loaded(survey, world));
        }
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
    let systems = systems_under(program, &program.schedules[listed.index].entries);
    systems.into_iter().fold(finding, |finding, system| {
        finding.waivable_on_system(program, system)
    })
}

/// For a world that no code loads. `None` if other lists have all the systems of its `on_load`.
fn never_loaded(survey: &Survey<'_>, world: &World<'_>) -> Option<Finding> {
    let systems = survey.only_on_load(world);
    let first = world
        .manifest
        .on_load
        .first()
        .filter(|_| !systems.is_empty())?;
    let names = list(systems.iter().map(|&each| survey.system(each)), "and");
    let message = format!(
        "no code loads a world of `{}`, so nothing runs {names}",
        world.name
    );
    let place = Place::within(&world.manifest.item, first.span);
    let finding = Finding::new(LINT, message, place, "runs only after a load")
        .judged_on_binaries_of(world)
        .help(
            "neither `World::new` nor a snapshot runs `on_load(..)`: load a save, \
             or list the steps in `systems(..)` or `schedules(..)`",
        )
        .waivable_on_manifest(world);
    Some(systems.into_iter().fold(finding, |finding, system| {
        finding.waivable_on_system(survey.program, system)
    }))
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

    #[test]
    fn steps_under_a_condition_are_run_and_can_waive() {
        let program = "
            #[system] fn ready() -> bool {}
            #[system] fn place() {}
            #[schedule(when(ready, place))] struct Setup;
            #[manifest(systems(), schedules(Setup))] struct Space;
            //                              ^^^^^ never_run: no code runs the schedule `Setup`
            fn main() { World::new(Space); }
            ";
        check_waivable(program, "never_run", &["fn place", "fn ready"]);
        check_silent(&program.replace("systems()", "systems(repeat(ready, Setup))"));
    }

    #[test]
    fn on_load_runs_only_in_a_program_that_loads() {
        let program = "
            #[system] fn recount() {}
            #[schedule(recount)] struct Rebuild;
            #[manifest(on_load(Rebuild))] struct Space;
            //                 ^^^^^^^ never_run:
            // | no code loads a world of `Space`, so nothing runs `recount`
            fn main() { World::new(Space); }
            ";
        check_waivable(program, "never_run", &["fn recount", "struct Space"]);
        check_silent(&program.replace("on_load(", "systems(recount), on_load("));
        check_silent(program.split("fn main").next().unwrap());
        let loading = program.replace("World::new(Space)", "World::<Space>::load(path)");
        check_silent(&loading);
        check_silent(&loading.replace("on_load(", "schedules(Rebuild), on_load("));
    }
}
