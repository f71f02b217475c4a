//! Finds the messages that are used from one end only, for `unread_message` and `unsent_message`.

use std::collections::BTreeMap;

use contracts_model::program::{Access, Message};

use super::{Cause, Finding, Lint, Place};
use crate::survey::Survey;

/// A finding for each message of a world that systems only write, or only read. The host can be the
/// other end.
pub fn one_sided(survey: &Survey<'_>, lint: &'static Lint, only_written: bool) -> Vec<Finding> {
    let program = survey.program;
    let (done, undone, missing) = match only_written {
        true => ("written", "reads", "MessageReader"),
        false => ("read", "writes", "MessageWriter"),
    };
    let mut findings = Vec::new();
    for world in &survey.worlds {
        let mut uses = BTreeMap::<_, Vec<_>>::new();
        for &(at, param) in &world.params {
            if let Access::Message { message, writes } = param.access {
                uses.entry(message).or_default().push((at, writes));
            }
        }
        uses.retain(|_, uses| uses.iter().all(|&(_, writes)| writes == only_written));
        for (index, uses) in uses {
            let host_is_other_end = world.host.is_some_and(|host| match only_written {
                true => host.received.contains(&index),
                false => host.sent.contains(&index),
            });
            let Message { item, waivers } = &program.messages[index];
            let (name, manifest) = (&item.name, world.name);
            let text = format!("`{name}` is {done}, but no system {undone} it");
            let label = format!("{done} here");
            let mut finding = Finding::new(lint, text, Place::of_param(program, uses[0].0), &label)
                .label(Place::of(item), "the message")
                .note(format!("no system that `{manifest}` schedules {undone} it"))
                .help(format!("schedule a system with a `{missing}<{name}>`"))
                .refuted_if(host_is_other_end)
                .unless_the_host(&format!("{undone} the message"), survey, &[world])
                .naming_fields(survey, uses.iter().map(|&(at, _)| at))
                .waivable_on(item, waivers)
                .waivable_on_manifest(world);
            let headline = format!("no system {undone} `{name}`, which is {done} by");
            let mut cause = Cause::new(lint, headline, Place::of(item), "the message");
            for (position, &(at, _)) in uses.iter().enumerate() {
                let place = (position > 0).then(|| Place::of_param(program, at));
                cause = cause.used_by(survey.phase(at), &label);
                finding = finding
                    .label(place, &label)
                    .waivable_on_system(program, at.system);
            }
            let mut systems = uses.iter().map(|(at, _)| at.system);
            if let Some(system) = systems.find(|it| world.library_systems.contains_key(it)) {
                finding = finding.with_way_out(survey, world, system);
            }
            findings.push(finding.caused_by(cause));
        }
    }
    findings
}
