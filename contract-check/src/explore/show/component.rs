//! A component: the archetypes that have it, and the systems that use it.

use std::collections::BTreeMap;

use contracts_model::program::Access;

use super::{hosts, indexing, member_row};
use crate::explore::effects::effects;
use crate::explore::{Page, joined};
use crate::survey::{Survey, World};

pub fn component(page: &mut Page, survey: &Survey<'_>, index: usize) {
    let program = survey.program;
    let this = &program.components[index];
    page.title("component", &this.item);
    let options = [(this.tracked, "tracked"), (this.sparse, "sparse")].into_iter();
    let storage = joined(options.filter_map(|(is_set, name)| is_set.then_some(name)));
    let users = hosts(survey, |host| host.inspected.iter().any(|it| it.1 == index));
    page.facts(&[
        ("storage", storage),
        ("kind", indexing(survey, index).unwrap_or_default()),
        ("used by the host of", users),
    ]);

    let holders = (0..program.archetypes.len()).filter_map(|archetype| {
        let mut members = program.members(archetype).into_iter();
        let declaration = members.find(|(_, member)| member.component == index)?;
        let name = survey.archetype(archetype);
        Some(member_row(survey, name, archetype, declaration))
    });
    page.section("archetypes", &holders.collect::<Vec<_>>());

    let declares_it = |&archetype: &usize| survey.declares(archetype, index);
    let has_it = |world: &&World<'_>| world.archetypes.iter().any(declares_it);
    for world in survey.worlds.iter().filter(has_it) {
        let effects = effects(survey, world);
        let mut rows = Vec::new();
        for &system in &world.systems {
            let mut uses = BTreeMap::<_, Vec<_>>::new();
            for (&(_, archetype), effect) in effects.range((system, 0)..(system + 1, 0)) {
                let verb = effect.components.get(&index).map(|verb| verb.word());
                let spawns = effect.spawns && survey.requires(archetype, index);
                let looks_up = effect.keys.contains(&index).then_some("looks up by");
                let name = survey.archetype(archetype);
                for verb in verb
                    .into_iter()
                    .chain(spawns.then_some("spawns"))
                    .chain(looks_up)
                {
                    uses.entry(verb).or_default().push(name);
                }
            }
            let mut add_row = |text| rows.push([survey.system(system).to_owned(), text]);
            for (verb, names) in uses {
                add_row(format!("{verb} it in {}", joined(names)));
            }
            let removed = Access::Removed { component: index };
            if program.params(system).any(|(_, it)| it.access == removed) {
                add_row("sees it removed".into());
            }
        }
        page.section(&format!("systems in {}", world.name), &rows);
    }
}
