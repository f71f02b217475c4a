//! What a list of steps runs, and under which conditions.

use std::collections::BTreeSet;

use contracts_model::program::{Entry, Item, Program, Schedule, Step, schedules_among};

use super::{Survey, World};

/// The systems that these entries can run, conditions included.
pub fn systems_under(program: &Program, entries: &[Entry]) -> BTreeSet<usize> {
    let entries = program.entries_under(entries).into_iter();
    BTreeSet::from_iter(entries.flat_map(|entry| entry.step.systems()).copied())
}

/// The steps that run whenever these entries do: those under no further condition.
pub fn unconditional_steps<'a>(program: &'a Program, entries: &'a [Entry]) -> Vec<&'a Step> {
    let (mut steps, mut seen, mut pending) = (Vec::new(), BTreeSet::new(), vec![entries]);
    while let Some(entries) = pending.pop() {
        for Entry { step, .. } in entries {
            steps.push(step);
            if let Step::Schedule(nested) = *step
                && seen.insert(nested)
            {
                pending.push(&program.schedules[nested].entries);
            }
        }
    }
    steps
}

/// The schedule as it is defined, also for what `without(..)` makes of it.
pub fn whole_item(schedule: &Schedule) -> Item {
    let (item, name) = (&schedule.item, schedule.whole_name());
    let modules = item.path.strip_suffix(&item.name);
    Item {
        name: name.to_owned(),
        path: modules.map_or(item.path.clone(), |modules| format!("{modules}{name}")),
        ..item.clone()
    }
}

impl<'a> Survey<'a> {
    /// The systems that a `without(..)` takes from the world's schedules. Another step may run them.
    pub fn left_out(&self, world: &World<'_>) -> BTreeSet<usize> {
        let manifest = world.manifest;
        let starts = (manifest.schedules.iter().map(|listed| listed.index))
            .chain(world.ticked_schedules())
            .chain(schedules_among(&manifest.on_load));
        let schedules = self.program.nested_schedules(starts).into_iter();
        BTreeSet::from_iter(
            schedules
                .flat_map(|it| &self.program.schedules[it].left_out)
                .copied(),
        )
    }

    /// The systems that the world runs only after a load.
    pub fn only_on_load(&self, world: &World<'_>) -> BTreeSet<usize> {
        let (program, manifest) = (self.program, world.manifest);
        let mut systems = systems_under(program, &manifest.on_load);
        let listed = manifest.schedules.iter();
        let listed = listed.map(|it| &program.schedules[it.index].entries);
        for entries in listed.chain([&manifest.systems]) {
            if !systems.is_empty() {
                systems = &systems - &systems_under(program, entries);
            }
        }
        systems
    }

    /// "when(playing)" or "repeat(step_is_due)" for each of these entries that has a `wanted` step
    /// under it.
    pub fn guards_over(
        &self,
        entries: impl IntoIterator<Item = &'a Entry>,
        wanted: impl Fn(&Step) -> bool,
    ) -> Vec<String> {
        let (mut guards, mut seen) = (Vec::new(), BTreeSet::new());
        for Entry { step, .. } in entries {
            let under = self.program.entries_under(step.guarded());
            if under.iter().any(|entry| wanted(&entry.step)) {
                guards.extend(self.guard(step).filter(|it| seen.insert(it.clone())));
            }
        }
        guards
    }

    /// "when(playing)" or "repeat(step_is_due)", or `None` for another kind of step.
    pub fn guard(&self, step: &Step) -> Option<String> {
        match step {
            Step::When(guard) => Some(format!("when({})", self.system(guard.condition))),
            Step::Repeat(guard) => Some(format!("repeat({})", self.system(guard.condition))),
            Step::System(_) | Step::Parallel(_) | Step::Schedule(_) => None,
        }
    }
}
