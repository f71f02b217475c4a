//! `show NAME`.

use std::collections::BTreeSet;

use anyhow::Result;

use super::effects::{Effect, effects};
use super::{Page, find, is_called, joined, one_line};
use crate::model::{Access, Param};
use crate::survey::{Survey, World};

/// Describes everything that has this name.
pub fn show(survey: &Survey<'_>, name: &str) -> Result<String> {
    type Describe = fn(&mut Page, &Survey<'_>, usize);
    let program = survey.program;
    let kinds: [(Vec<_>, Describe); 5] = [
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
        (program.resources.iter().collect(), resource),
        (
            program.messages.iter().map(|each| &each.item).collect(),
            message,
        ),
    ];
    let all = kinds.iter().flat_map(|(items, _)| items).copied();
    find(
        all,
        "archetype, system, component, resource or message",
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

fn presence(required: bool) -> String {
    if required { "required" } else { "optional" }.to_owned()
}

fn archetype(page: &mut Page, survey: &Survey<'_>, index: usize) {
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

fn system(page: &mut Page, survey: &Survey<'_>, index: usize) {
    let program = survey.program;
    let this = &program.systems[index];
    let worlds: Vec<_> = survey
        .worlds
        .iter()
        .filter(|world| world.systems.contains(&index))
        .collect();
    let schedules = program.schedules.iter();
    let schedules = schedules.filter(|each| {
        each.entries
            .iter()
            .any(|entry| entry.step.systems().contains(&index))
    });
    page.title("system", &this.item);
    let manifests = joined(worlds.iter().map(|world| world.name));
    facts(
        page,
        [
            (
                "manifests",
                if worlds.is_empty() {
                    "none".into()
                } else {
                    manifests
                },
            ),
            (
                "schedules",
                joined(schedules.map(|schedule| schedule.item.name.as_str())),
            ),
        ],
    );
    let name = |param: &Param| {
        if param.name.is_empty() {
            "(each)".to_owned()
        } else {
            param.name.clone()
        }
    };
    for phase in &this.phases {
        let rows: Vec<_> = phase
            .params
            .iter()
            .map(|param| [name(param), one_line(&param.text)])
            .collect();
        let of_phase = if phase.name == this.item.name {
            String::new()
        } else {
            format!(" of {}", phase.name)
        };
        page.section(&format!("parameters{of_phase}"), &rows);
    }
    for world in worlds {
        let mut rows = Vec::new();
        for judged in world
            .queries
            .iter()
            .filter(|judged| judged.at.system == index)
        {
            let matches = joined(judged.matches.iter().map(|&each| survey.archetype(each)));
            let matches = if matches.is_empty() {
                "nothing"
            } else {
                &matches
            };
            rows.push([name(program.param(judged.at)), format!("matches {matches}")]);
            let effect = Effect::of(survey, judged, &judged.matches);
            if !effect.components.is_empty() {
                rows.push([String::new(), effect.describe(survey)]);
            }
        }
        page.section(&format!("queries in {}", world.name), &rows);
    }
}

fn component(page: &mut Page, survey: &Survey<'_>, index: usize) {
    let program = survey.program;
    let this = &program.components[index];
    page.title("component", &this.item);
    let options = [(this.tracked, "tracked"), (this.sparse, "sparse")].into_iter();
    facts(
        page,
        [(
            "storage",
            joined(options.filter(|option| option.0).map(|option| option.1)),
        )],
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
            let mut uses = std::collections::BTreeMap::<_, Vec<_>>::new();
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
