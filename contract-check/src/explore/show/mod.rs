//! `show NAME`.

mod archetype;
mod component;
mod schedule;
mod system;

use anyhow::Result;

use self::{archetype::archetype, component::component, schedule::schedule, system::system};
use super::{Page, find, is_called, joined};
use crate::subject::Host;
use crate::survey::Survey;
use contracts_model::program::Access;

/// Describes everything that has this name.
pub fn show(survey: &Survey<'_>, name: &str) -> Result<String> {
    type Describe = fn(&mut Page, &Survey<'_>, usize);
    let program = survey.program;
    let kinds: [(Vec<_>, Describe); 6] = [
        (
            program.archetypes.iter().map(|each| &each.item).collect(),
            archetype,
        ),
        (
            program.systems.iter().map(|each| &each.item).collect(),
            system,
        ),
        (
            program.components.iter().map(|each| &each.item).collect(),
            component,
        ),
        (
            program.schedules.iter().map(|each| &each.item).collect(),
            schedule,
        ),
        (program.resources.iter().collect(), resource),
        (
            program.messages.iter().map(|each| &each.item).collect(),
            message,
        ),
    ];
    let all = kinds.iter().flat_map(|(items, _)| items).copied();
    find(
        all,
        "archetype, system, schedule, component, resource or message",
        name,
    )?;
    let mut page = Page::default();
    for (items, describe) in &kinds {
        for index in (0..items.len()).filter(|&index| is_called(items[index], name)) {
            describe(&mut page, survey, index);
        }
    }
    Ok(page.0)
}

/// The rows of those facts that have something to say.
fn facts<const N: usize>(page: &mut Page, facts: [(&str, String); N]) {
    let known = facts.into_iter().filter(|(_, value)| !value.is_empty());
    page.rows(
        &known
            .map(|(name, value)| [name.to_owned(), value])
            .collect::<Vec<_>>(),
    );
}

/// The manifests whose host was seen to do something.
fn hosts(survey: &Survey<'_>, does: impl Fn(&Host) -> bool) -> String {
    let worlds = survey
        .worlds
        .iter()
        .filter(|world| world.host.is_some_and(&does));
    joined(worlds.map(|world| world.name))
}

fn presence(required: bool) -> String {
    if required { "required" } else { "optional" }.to_owned()
}

fn resource(page: &mut Page, survey: &Survey<'_>, index: usize) {
    page.title("resource", &survey.program.resources[index]);
    users(page, survey, |access| match *access {
        Access::Resource {
            resource, writes, ..
        } if resource == index => Some(writes),
        _ => None,
    });
}

fn message(page: &mut Page, survey: &Survey<'_>, index: usize) {
    page.title("message", &survey.program.messages[index].item);
    facts(
        page,
        [
            (
                "read by the host of",
                hosts(survey, |host| host.received.contains(&index)),
            ),
            (
                "written by the host of",
                hosts(survey, |host| host.sent.contains(&index)),
            ),
        ],
    );
    users(page, survey, |access| match *access {
        Access::Message { message, writes } if message == index => Some(writes),
        _ => None,
    });
}

/// `writes` says whether a parameter writes the thing, or `None` if it has no use for it.
fn users(page: &mut Page, survey: &Survey<'_>, writes: impl Fn(&Access) -> Option<bool>) {
    for world in &survey.worlds {
        let params = world
            .systems
            .iter()
            .flat_map(|&system| survey.program.params(system));
        let rows = params.filter_map(|(at, param)| {
            Some([
                survey.phase(at),
                if writes(&param.access)? {
                    "writes it"
                } else {
                    "reads it"
                }
                .to_owned(),
            ])
        });
        page.section(
            &format!("systems in {}", world.name),
            &rows.collect::<Vec<_>>(),
        );
    }
}
