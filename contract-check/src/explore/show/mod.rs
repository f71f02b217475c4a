//! `show NAME`.

mod archetype;
mod component;
mod schedule;
mod system;

use anyhow::Result;
use contracts_model::program::{Access, Member};

use self::{archetype::archetype, component::component, schedule::schedule, system::system};
use super::{Page, find, is_called, joined, target_name};
use crate::subject::Host;
use crate::survey::{Survey, World, whole_item};

/// Describes everything that has this name.
pub fn show(survey: &Survey<'_>, name: &str) -> Result<String> {
    type Describe = fn(&mut Page, &Survey<'_>, usize);
    let program = survey.program;
    let archetypes = program.archetypes.iter().map(|each| &each.item);
    let systems = program.systems.iter().map(|each| &each.item);
    let components = program.components.iter().map(|each| &each.item);
    let schedules = Vec::from_iter(program.schedules.iter().map(whole_item));
    let messages = program.messages.iter().map(|each| &each.item);
    let kinds: [(Vec<_>, Describe); 6] = [
        (archetypes.collect(), archetype),
        (systems.collect(), system),
        (components.collect(), component),
        (schedules.iter().collect(), schedule),
        (program.resources.iter().collect(), resource),
        (messages.collect(), message),
    ];
    let all = kinds.iter().flat_map(|(items, _)| items).copied();
    let any_kind = "archetype, system, schedule, component, resource or message";
    find(all, any_kind, name)?;
    let mut page = Page::default();
    for (items, describe) in &kinds {
        for index in (0..items.len()).filter(|&index| is_called(items[index], name)) {
            describe(&mut page, survey, index);
        }
    }
    Ok(page.0)
}

/// The manifests whose host was seen to do something.
fn hosts(survey: &Survey<'_>, does: impl Fn(&Host) -> bool) -> String {
    let worlds = survey.worlds.iter().filter(|it| it.host.is_some_and(&does));
    joined(worlds.map(|world| world.name))
}

fn names_or_none(worlds: &[&World<'_>]) -> String {
    match worlds {
        [] => "none".into(),
        _ => joined(worlds.iter().map(|world| world.name)),
    }
}

/// A row for a member of `archetype` that `owner` declares: `name`, its presence and its origin.
fn member_row(
    survey: &Survey<'_>,
    name: &str,
    archetype: usize,
    (owner, member): (usize, &Member),
) -> [String; 3] {
    let mut presence = match &member.one_of {
        Some(group) => format!("one of {group}"),
        None if member.required => "required".to_owned(),
        None => "optional".to_owned(),
    };
    if survey.program.is_packed(archetype, owner, member) {
        presence += ", packed";
    }
    let origin = (owner != archetype).then(|| format!("from {}", survey.archetype(owner)));
    [name.into(), presence, origin.unwrap_or_default()]
}

/// "indexed" or "relation to Base (cascade)", or nothing for a plain component.
fn indexing(survey: &Survey<'_>, component: usize) -> Option<String> {
    let component = &survey.program.components[component];
    let Some(relation) = component.relation else {
        return component.indexed.then(|| "indexed".to_owned());
    };
    let options = match (relation.cascade, relation.acyclic) {
        (true, true) => " (cascade, acyclic)",
        (true, false) => " (cascade)",
        (false, true) => " (acyclic)",
        (false, false) => "",
    };
    Some(format!(
        "relation to {}{options}",
        target_name(survey, relation.target)
    ))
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
    let readers = hosts(survey, |host| host.received.contains(&index));
    let writers = hosts(survey, |host| host.sent.contains(&index));
    page.facts(&[
        ("read by the host of", readers),
        ("written by the host of", writers),
    ]);
    users(page, survey, |access| match *access {
        Access::Message { message, writes } if message == index => Some(writes),
        _ => None,
    });
}

/// `writes` says whether a parameter writes the thing, or `None` if it has no use for it.
fn users(page: &mut Page, survey: &Survey<'_>, writes: impl Fn(&Access) -> Option<bool>) {
    for world in &survey.worlds {
        let rows = world.params.iter().filter_map(|&(at, param)| {
            let writes = writes(&param.access)?;
            let verb = if writes { "writes it" } else { "reads it" };
            Some([survey.phase(at), verb.to_owned()])
        });
        page.section(&format!("systems in {}", world.name), &Vec::from_iter(rows));
    }
}
