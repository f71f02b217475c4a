//! An archetype: its components, where they come from, and the systems that act on it.

use std::collections::BTreeSet;

use super::{facts, presence};
use crate::explore::effects::{Effect, effects};
use crate::explore::{Page, joined};
use crate::survey::Survey;

pub fn archetype(page: &mut Page, survey: &Survey<'_>, index: usize) {
    let program = survey.program;
    let this = &program.archetypes[index];
    let is_heir = |&each: &usize| survey.is_under(each, Some(index));
    let worlds: Vec<_> = survey
        .worlds
        .iter()
        .filter(|world| world.archetypes.iter().any(is_heir))
        .collect();
    let names = |indices: Vec<usize>| {
        joined(
            indices
                .into_iter()
                .filter(|&each| each != index)
                .map(|each| survey.archetype(each)),
        )
    };
    page.title(
        if this.is_abstract {
            "abstract archetype"
        } else {
            "archetype"
        },
        &this.item,
    );
    let manifests = joined(worlds.iter().map(|world| world.name));
    facts(
        page,
        [
            (
                "extends",
                names(program.lineage(index).into_iter().rev().collect()),
            ),
            (
                "extended by",
                names((0..program.archetypes.len()).filter(is_heir).collect()),
            ),
            (
                "manifests",
                if worlds.is_empty() {
                    "none".into()
                } else {
                    manifests
                },
            ),
        ],
    );

    let mut seen = BTreeSet::new();
    let members = program
        .members(index)
        .into_iter()
        .filter(|(_, member)| seen.insert(member.component));
    let rows = members.map(|(owner, member)| {
        let origin = if owner == index {
            String::new()
        } else {
            format!("from {}", survey.archetype(owner))
        };
        [
            survey.component(member.component).to_owned(),
            presence(member.required),
            origin,
        ]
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
