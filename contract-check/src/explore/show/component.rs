//! A component: the archetypes that have it, and the systems that use it.

use std::collections::BTreeMap;

use super::{facts, hosts, presence};
use crate::explore::effects::effects;
use crate::explore::{Page, joined};
use crate::survey::{Survey, World};
use contracts_model::program::Access;

pub fn component(page: &mut Page, survey: &Survey<'_>, index: usize) {
    let program = survey.program;
    let this = &program.components[index];
    page.title("component", &this.item);
    let options = [(this.tracked, "tracked"), (this.sparse, "sparse")].into_iter();
    facts(
        page,
        [
            (
                "storage",
                joined(options.filter(|option| option.0).map(|option| option.1)),
            ),
            (
                "used by the host of",
                hosts(survey, |host| {
                    host.inspected.iter().any(|pair| pair.1 == index)
                }),
            ),
        ],
    );

    let holders = (0..program.archetypes.len()).filter_map(|archetype| {
        let mut members = program.members(archetype).into_iter();
        let (owner, member) = members.find(|(_, member)| member.component == index)?;
        let origin = if owner == archetype {
            String::new()
        } else {
            format!("from {}", survey.archetype(owner))
        };
        Some([
            survey.archetype(archetype).to_owned(),
            presence(member.required),
            origin,
        ])
    });
    page.section("archetypes", &holders.collect::<Vec<_>>());

    let has_it = |world: &&World<'_>| {
        world
            .archetypes
            .iter()
            .any(|&each| survey.declares(each, index))
    };
    for world in survey.worlds.iter().filter(has_it) {
        let effects = effects(survey, world);
        let mut rows = Vec::new();
        for &system in &world.systems {
            let mut uses = BTreeMap::<_, Vec<_>>::new();
            for (&(_, archetype), effect) in effects.range((system, 0)..(system + 1, 0)) {
                let verb = effect
                    .components
                    .get(&index)
                    .map(|verb| format!("{} it in", verb.word()));
                let spawns = (effect.spawns && survey.requires(archetype, index))
                    .then(|| "spawns it in".to_owned());
                for verb in verb.into_iter().chain(spawns) {
                    uses.entry(verb)
                        .or_default()
                        .push(survey.archetype(archetype));
                }
            }
            let mut uses: Vec<_> = uses
                .into_iter()
                .map(|(verb, names)| format!("{verb} {}", joined(names)))
                .collect();
            if program
                .params(system)
                .any(|(_, param)| param.access == Access::Removed { component: index })
            {
                uses.push("sees it removed".into());
            }
            rows.extend(
                uses.into_iter()
                    .map(|text| [survey.system(system).to_owned(), text]),
            );
        }
        page.section(&format!("systems in {}", world.name), &rows);
    }
}
