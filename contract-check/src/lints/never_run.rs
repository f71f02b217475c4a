//! A manifest lists a schedule that no reachable code runs.

use std::collections::BTreeSet;

use contracts_model::lints::NEVER_RUN as LINT;

use super::{Cause, Check, Context, Finding, Place};
use crate::survey::{Survey, World};
use contracts_model::program::Listed;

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

fn find(&Context { survey, .. }: &Context<'_>) -> Vec<Finding> {
    let mut findings = Vec::new();
    for world in &survey.worlds {
        let (Some(_), Some(host)) = (world.reach, world.host) else {
            continue;
        };
        let run = survey
            .program
            .nested_schedules(world.ticked_schedules().chain(host.ran.iter().copied()));
        let idle = world
            .manifest
            .schedules
            .iter()
            .filter(|listed| !run.contains(&listed.index));
        findings.extend(idle.map(|listed| describe(survey, world, listed)));
    }
    findings
}

fn describe(survey: &Survey<'_>, world: &World<'_>, listed: &Listed) -> Finding {
    let program = survey.program;
    let schedule = &program.schedules[listed.index].item;
    let name = &schedule.name;
    let message = format!("no code runs the schedule `{name}`");
    let cause = Cause::new(
        LINT,
        format!("{message}, which is listed by"),
        Place::of(schedule),
        "never runs",
    )
    .used_by(world.name, format!("listed by `{}`", world.name));
    let finding = Finding::new(
        LINT,
        message,
        Place::within(&world.manifest.item, listed.span),
        "listed here",
    )
    .label(Place::of(schedule), "never runs")
    .note(format!(
        "judged on the binaries that make a world of `{}`",
        world.name
    ))
    .help(format!(
        "call `world.run::<{name}>()`, or move it to `systems(..)` to run it in every tick"
    ))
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
    use crate::sketch::{SILENT, findings};

    /// The findings of a world with this tick, in which the host does this.
    fn with(tick: &str, host: &str) -> Vec<String> {
        findings(&sketch(tick, host))
    }

    fn sketch(tick: &str, host: &str) -> String {
        format!(
            "archetype Ship
        system place =
        schedule Place = place
        schedule Setup = Place
        manifest Space = Ship ; {tick} ; ; Setup Place
        reach = spawn Ship
        {host}"
        )
    }

    const SETUP: &str = "never_run: no code runs the schedule `Setup`";
    const PLACE: &str = "never_run: no code runs the schedule `Place`";

    #[test]
    fn a_schedule_is_run_by_the_host_the_tick_or_another_schedule() {
        assert_eq!(with("", "host ="), [SETUP, PLACE]);
        assert_eq!(with("", "host = run Place"), [SETUP]);
        assert_eq!(with("", "host = run Setup"), SILENT);
        assert_eq!(with("Setup", "host ="), SILENT);
    }

    #[test]
    fn it_needs_the_whole_program_and_its_host() {
        assert_eq!(with("", ""), SILENT);
        assert_eq!(
            findings(&sketch("", "host =").replace("reach = spawn Ship", "")),
            SILENT
        );
    }

    #[test]
    fn it_is_waived_on_the_manifest_or_a_system_of_the_schedule() {
        for item in ["manifest Space", "system place"] {
            let waived =
                |host| findings(&sketch("", host).replace(item, &format!("{item}@never_run")));
            assert_eq!(waived("host ="), SILENT);
            assert_eq!(waived(""), SILENT, "not judged, so not stale");
            assert_eq!(
                waived("host = run Setup"),
                ["stale_waiver: this waiver of `never_run` waives nothing"]
            );
        }
    }

    #[test]
    fn a_schedule_of_two_manifests_is_one_finding() {
        let other =
            "host = run Place\nmanifest Other = Ship ; ; ; Setup\nreach = spawn Ship\nhost =";
        assert_eq!(
            with("", other),
            [format!("{SETUP}, which is listed by `Space` and `Other`")]
        );
    }
}
