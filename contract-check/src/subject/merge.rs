//! Joins the programs of several targets into one, whose order does not depend on the linker.

use std::collections::BTreeMap;

use contracts_model::program::{Access, Entry, Item, Program, Span, Step};

/// Path, file and span, and a count for the types of one program that share all three.
type Key = (String, String, Span, usize);

fn keys<'a>(items: impl Iterator<Item = &'a Item>) -> Vec<Key> {
    let mut seen = BTreeMap::new();
    let key = |item: &'a Item| {
        let repeats = seen.entry((&item.path, &item.file, item.span)).or_insert(0);
        *repeats += 1;
        (item.path.clone(), item.file.clone(), item.span, *repeats)
    };
    items.map(key).collect()
}

/// For each program, where each item of one kind goes.
struct Numbering(Vec<Vec<usize>>);

impl Numbering {
    fn new<T>(programs: &[Program], list: fn(&Program) -> &Vec<T>, item: fn(&T) -> &Item) -> Self {
        let keys = Vec::from_iter(programs.iter().map(|p| keys(list(p).iter().map(item))));
        let mut all: Vec<_> = keys.iter().flatten().collect();
        all.sort();
        all.dedup();
        let position = |key| all.partition_point(|other| *other < key);
        let positions = keys.iter().map(|keys| keys.iter().map(position).collect());
        Self(positions.collect())
    }

    /// The items of every program, each once, in their new order.
    fn gather<T>(&self, programs: &mut [Program], list: fn(&mut Program) -> &mut Vec<T>) -> Vec<T> {
        let mut gathered = BTreeMap::new();
        for (program, positions) in programs.iter_mut().zip(&self.0) {
            for (position, item) in positions.iter().zip(list(program).drain(..)) {
                gathered.entry(position).or_insert(item);
            }
        }
        gathered.into_values().collect()
    }
}

/// Knows where each item went. A `part` is the position of one of the programs that were joined.
pub struct Merger {
    components: Numbering,
    resources: Numbering,
    messages: Numbering,
    archetypes: Numbering,
    systems: Numbering,
    schedules: Numbering,
    manifests: Numbering,
}

impl Merger {
    /// The joined program, and the merger that knows where each part went.
    pub fn merge(mut programs: Vec<Program>) -> (Program, Self) {
        let merger = Self {
            components: Numbering::new(&programs, |p| &p.components, |x| &x.item),
            resources: Numbering::new(&programs, |p| &p.resources, |x| x),
            messages: Numbering::new(&programs, |p| &p.messages, |x| &x.item),
            archetypes: Numbering::new(&programs, |p| &p.archetypes, |x| &x.item),
            systems: Numbering::new(&programs, |p| &p.systems, |x| &x.item),
            schedules: Numbering::new(&programs, |p| &p.schedules, |x| &x.item),
            manifests: Numbering::new(&programs, |p| &p.manifests, |x| &x.item),
        };
        for (part, program) in programs.iter_mut().enumerate() {
            merger.renumber(part, program);
        }
        let programs = &mut programs;
        let merged = Program {
            components: merger.components.gather(programs, |p| &mut p.components),
            resources: merger.resources.gather(programs, |p| &mut p.resources),
            messages: merger.messages.gather(programs, |p| &mut p.messages),
            archetypes: merger.archetypes.gather(programs, |p| &mut p.archetypes),
            systems: merger.systems.gather(programs, |p| &mut p.systems),
            schedules: merger.schedules.gather(programs, |p| &mut p.schedules),
            manifests: merger.manifests.gather(programs, |p| &mut p.manifests),
        };
        (merged, merger)
    }

    /// Where the manifests of one of the programs went.
    pub fn manifests_of(&self, part: usize) -> &[usize] {
        &self.manifests.0[part]
    }

    fn renumber_entries(&self, part: usize, entries: &mut [Entry]) {
        let shift_system = |system: &mut usize| *system = self.systems.0[part][*system];
        for entry in entries {
            match &mut entry.step {
                Step::System(system) => shift_system(system),
                Step::Parallel(group) => group.iter_mut().for_each(shift_system),
                Step::Schedule(schedule) => *schedule = self.schedules.0[part][*schedule],
                Step::When(guard) | Step::Repeat(guard) => {
                    shift_system(&mut guard.condition);
                    self.renumber_entries(part, &mut guard.entries);
                }
            }
        }
    }

    fn renumber(&self, part: usize, program: &mut Program) {
        let shift = |numbering: &Numbering, index: &mut usize| *index = numbering.0[part][*index];
        for component in &mut program.components {
            if let Some(target) = component
                .relation
                .as_mut()
                .and_then(|each| each.target.as_mut())
            {
                shift(&self.archetypes, target);
            }
        }
        for archetype in &mut program.archetypes {
            for parent in &mut archetype.parents {
                shift(&self.archetypes, parent);
            }
            for member in &mut archetype.members {
                shift(&self.components, &mut member.component);
            }
        }
        for system in &mut program.systems {
            // Slots only compare within a system, and their numbers depend on the link order.
            let mut slots = BTreeMap::new();
            for param in system.phases.iter_mut().flat_map(|phase| &mut phase.params) {
                match &mut param.access {
                    Access::Query(query) => {
                        for archetype in query.binding.iter_mut().chain(&mut query.except) {
                            shift(&self.archetypes, archetype);
                        }
                        for term in &mut query.terms {
                            shift(&self.components, &mut term.component);
                        }
                    }
                    Access::Resource { resource, .. } => shift(&self.resources, resource),
                    Access::Message { message, .. } => shift(&self.messages, message),
                    Access::Removed { component } | Access::Row { component } => {
                        shift(&self.components, component);
                    }
                    Access::Spawner { archetype } => shift(&self.archetypes, archetype),
                    Access::Shared { slot, .. } => {
                        let next = slots.len();
                        *slot = *slots.entry(*slot).or_insert(next);
                    }
                    Access::Commands | Access::Nothing => {}
                }
            }
        }
        for schedule in &mut program.schedules {
            self.renumber_entries(part, &mut schedule.entries);
            for system in &mut schedule.left_out {
                shift(&self.systems, system);
            }
        }
        for manifest in &mut program.manifests {
            self.renumber_entries(part, &mut manifest.systems);
            self.renumber_entries(part, &mut manifest.on_load);
            for listed in &mut manifest.archetypes {
                shift(&self.archetypes, &mut listed.index);
            }
            for listed in &mut manifest.schedules {
                shift(&self.schedules, &mut listed.index);
            }
            for field in &mut manifest.fields {
                shift(&self.resources, &mut field.resource);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{SPACE, read};

    #[test]
    fn shared_items_appear_once_in_any_order() {
        let whole = read(SPACE).program;
        let library = read(SPACE.split("#[system]").next().unwrap()).program;
        let (alone, _) = Merger::merge(vec![whole.clone()]);
        let (joined, merger) = Merger::merge(vec![library, whole.clone(), whole]);
        assert_eq!(joined, alone);
        assert_eq!(merger.manifests_of(0), [0; 0]);
        assert_eq!(merger.manifests_of(2), [0]);
    }
}
