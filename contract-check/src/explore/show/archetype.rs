//! An archetype: its components, where they come from, the systems that act on it, and what goes
//! when one of its entities does.

use std::collections::BTreeSet;

use super::{indexing, member_row, names_or_none};
use crate::explore::effects::{Effect, effects};
use crate::explore::{Page, joined, target_name};
use crate::survey::{Link, Survey};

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
        let [name, presence, origin] = member_row(survey, name, index, declaration);
        let kind = indexing(survey, declaration.1.component);
        let notes = kind.as_deref().into_iter().chain([origin.as_str()]);
        [
            name,
            presence,
            joined(notes.filter(|note| !note.is_empty())),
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

        // In a world without relations, nothing ever goes with an entity.
        if world
            .archetypes
            .iter()
            .any(|&each| survey.analysis.flat(each).has_relations)
        {
            let gone = world.archetypes.iter().copied().filter(stands_for);
            let links = survey.consequences(world, gone).into_iter();
            let rows = Vec::from_iter(links.map(|link| consequence(survey, link)));
            page.section(&format!("what goes with it in {}", world.name), &rows);
        }
    }
}

fn consequence(survey: &Survey<'_>, link: Link) -> [String; 3] {
    let (relation, target) = (
        survey.component(link.relation),
        target_name(survey, link.target),
    );
    let outcome = match link.despawns {
        true => "is despawned".to_owned(),
        false => format!("loses {relation}"),
    };
    let condition = format!("when its {relation} ({target}) goes");
    [survey.archetype(link.holder).to_owned(), outcome, condition]
}

#[cfg(test)]
mod tests {
    use crate::explore::show;
    use crate::survey::Survey;
    use crate::testing::{SIEGE, SPACE, read};

    fn shown(program: &str, name: &str) -> String {
        show(&Survey::new(&read(program)), name).unwrap()
    }

    #[test]
    fn a_despawn_is_followed_through_chains_and_cycles() {
        let expected = "\
what goes with it in Siege
  Turret  is despawned  when its MountedOn (Base) goes
  Turret  loses Target  when its Target (Placed) goes
  Crew    loses Fears   when its Fears (any entity) goes
  Crew    is despawned  when its Serves (Turret) goes
";
        let text = shown(SIEGE, "Base");
        assert!(text.ends_with(expected), "{text}");
        assert!(!shown(SIEGE, "Crew").contains("despawned"));
        let cyclic = SIEGE.replace("MountedOn(Entity<dyn Base>)", "MountedOn(Entity<dyn Crew>)");
        assert_eq!(shown(&cyclic, "Crew").matches("despawned").count(), 2);
        assert!(!shown(SPACE, "Ship").contains("what goes"));
    }

    #[test]
    fn one_packed_state_packs_its_group() {
        let text = shown(&SIEGE.replace("fn idle", "#[packed] fn idle"), "Turret");
        assert_eq!(
            text.matches("one of mode, packed").count(),
            SIEGE.matches("one_of(mode)").count()
        );
        assert!(!text.contains("optional, packed"), "{text}");
        let text = shown(&SIEGE.replace("fn fears", "#[packed] fn fears"), "Fears");
        assert!(text.contains("Crew  optional, packed"), "{text}");
    }

    #[test]
    fn members_have_their_kinds_and_a_lookup_or_a_watcher_is_no_visit() {
        let expected = "\
components
  Cell    required  indexed, from Placed
  Serves  optional  relation to Turret (cascade, acyclic)
  Fears   optional  relation to any entity

systems in Siege
  aim    looks it up by Cell
  flee   reads Fears
  count  sees it enter; sees it leave
";
        let text = shown(SIEGE, "Crew");
        assert!(text.contains(expected), "{text}");
        assert!(shown(SIEGE, "Idle").contains("Turret  one of mode"));
        assert!(shown(SIEGE, "Cell").contains("aim  looks up by it in Base, Crew"));
    }
}
