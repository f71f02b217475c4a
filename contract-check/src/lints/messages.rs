//! Finds the messages that are used from one end only, for `unread_message` and `unsent_message`.

use std::collections::BTreeMap;

use super::{Cause, Finding, Lint, Place};
use crate::survey::Survey;
use contracts_model::program::Access;

/// A finding for each message of a world that systems only write, or only read. The host can be the
/// other end.
pub fn one_sided(survey: &Survey<'_>, lint: &'static Lint, only_written: bool) -> Vec<Finding> {
    let program = survey.program;
    let (done, undone) = if only_written {
        ("written", "reads")
    } else {
        ("read", "writes")
    };
    let mut findings = Vec::new();
    for world in &survey.worlds {
        let mut uses = BTreeMap::<_, Vec<_>>::new();
        for (at, param) in world
            .systems
            .iter()
            .flat_map(|&system| program.params(system))
        {
            if let Access::Message { message, writes } = param.access {
                uses.entry(message).or_default().push((at, writes));
            }
        }
        uses.retain(|_, uses| uses.iter().all(|&(_, writes)| writes == only_written));
        for (message, uses) in uses {
            let other_end = world.host.map(|host| {
                if only_written {
                    &host.received
                } else {
                    &host.sent
                }
            });
            let is_hosts = other_end.is_some_and(|messages| messages.contains(&message));
            let message = &program.messages[message];
            let text = format!(
                "`{}` is {done}, but no system {undone} it",
                message.item.name
            );
            let label = format!("{done} here");
            let mut finding = Finding::new(lint, text, Place::of_param(program, uses[0].0), &label)
                .label(Place::of(&message.item), "the message")
                .note(format!(
                    "no system that `{}` schedules {undone} it",
                    world.name
                ))
                .help(format!(
                    "schedule a system with a `Message{}<{}>`",
                    if only_written { "Reader" } else { "Writer" },
                    message.item.name,
                ))
                .refuted_if(is_hosts)
                .unless_the_host(&format!("{undone} the message"), survey, &[world])
                .waivable_on(&message.item, &message.waivers)
                .waivable_on_manifest(world);
            let headline = format!(
                "no system {undone} `{}`, which is {done} by",
                message.item.name
            );
            let mut cause = Cause::new(lint, headline, Place::of(&message.item), "the message");
            for (position, &(at, _)) in uses.iter().enumerate() {
                let place = (position > 0).then(|| Place::of_param(program, at));
                cause = cause.used_by(survey.phase(at), &label);
                finding = finding
                    .label(place, &label)
                    .waivable_on_system(program, at.system);
            }
            findings.push(finding.caused_by(cause));
        }
    }
    findings
}
