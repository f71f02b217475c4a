//! An archetype: its components, where they come from, and the systems that act on it.

use std::collections::BTreeSet;

use super::{member_row, names_or_none};
use crate::explore::effects::{Effect, effects};
use crate::explore::{Page, joined};
use crate::survey::Survey;

pub fn archetype(page: &mut Page, survey: &Survey<'_>, index: usize) {
    let program = survey.program;
    let this = &program.archetypes[index];
    let is_heir = |&each: &usize| survey.is_under(each, Some(index));
    let mut worlds = Vec::from_iter(&survey.worlds);
    worlds.retain(|world| world.archetypes.iter().any(is_heir));
    let others = |indices: Vec<usize>| {
        let others = indices.into_iter().filter(|&each| each != index);
        joined(others.map(|each| survey.archetype(each)))
    };
    let prefix = if this.is_abstract { "abstract " } else { "" };
    page.title(&format!("{prefix}archetype"), &this.item);
    let ancestors = others(program.lineage(index).into_iter().rev().collect());
    let heirs = others((0..program.archetypes.len()).filter(is_heir).collect());
    page.facts(&[
        ("extends", ancestors),
        ("extended by", heirs),
        ("manifests", names_or_none(&worlds)),
    ]);

    let (mut members, mut seen) = (program.members(index), BTreeSet::new());
    members.retain(|(_, member)| seen.insert(member.component));
    let rows = members.into_iter().map(|declaration| {
        let name = survey.component(declaration.1.component);
        member_row(survey, name, index, declaration)
    });
    page.section("components", &rows.collect::<Vec<_>>());

    for world in worlds {
        // A concrete archetype stands for itself, an abstract one for its heirs.
        let is_registered = world.archetypes.contains(&index);
        let stands_for = |each: &usize| {
            if is_registered {
                *each == index
            } else {
                is_heir(each)
            }
        };
        let everyone = world
            .archetypes
            .iter()
            .filter(|each| stands_for(each))
            .count();
        let effects = effects(survey, world);
        let rows = world.systems.iter().filter_map(|&system| {
            let (mut total, mut touched) = (Effect::default(), Vec::new());
            for ((_, each), effect) in effects
                .range((system, 0)..(system + 1, 0))
                .filter(|((_, each), _)| stands_for(each))
            {
                total.add(effect);
                touched.push(survey.archetype(*each));
            }
            let only =
                (touched.len() < everyone).then(|| format!("  (only {})", joined(touched.clone())));
            touched.first()?;
            Some([
                survey.system(system).to_owned(),
                total.describe(survey) + &only.unwrap_or_default(),
            ])
        });
        page.section(
            &format!("systems in {}", world.name),
            &rows.collect::<Vec<_>>(),
        );
    }
}
