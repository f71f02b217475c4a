//! Reads the steps of a test's schedules and manifests.

use contracts_model::program::{Entry, Guard, Schedule, Step};

use super::items::{Reader, new_item};
use super::tree::Tree;
use crate::survey::systems_under;
use crate::type_names::split_generic;

impl Reader {
    pub(super) fn entries(&mut self, steps: &[Tree]) -> Vec<Entry> {
        let entry = |each: &Tree| Entry {
            step: self.step(each),
            span: each.span,
        };
        steps.iter().map(entry).collect()
    }

    fn step(&mut self, step: &Tree) -> Step {
        match step.parts() {
            ("parallel", systems) => {
                Step::Parallel(systems.iter().map(|it| self.system(it)).collect())
            }
            ("when", [condition, steps @ ..]) => Step::When(self.guard(condition, steps)),
            ("repeat", [condition, steps @ ..]) => Step::Repeat(self.guard(condition, steps)),
            ("without", [schedule, name]) => Step::Schedule(self.without(schedule, &name.name)),
            _ => match self.schedule(step) {
                Some(schedule) => Step::Schedule(schedule),
                None => Step::System(self.system(step)),
            },
        }
    }

    fn guard(&mut self, condition: &Tree, steps: &[Tree]) -> Guard {
        Guard {
            condition: self.system(condition),
            entries: self.entries(steps),
        }
    }

    /// It takes one bare name, of a system or a condition that the schedule lists itself.
    fn without(&mut self, schedule: &Tree, name: &str) -> usize {
        let program = &self.program;
        let whole = &program.schedules[self.schedule(schedule).expect("a schedule")];
        let name_of = |&system: &usize| program.systems[system].item.name.as_str();
        let (gone, entries): (Vec<_>, Vec<_>) = whole.entries.iter().cloned().partition(|entry| {
            let mut systems = entry.step.systems().iter();
            systems.any(|system| split_generic(name_of(system)).0 == name)
        });
        let left_out = Vec::from_iter(systems_under(program, &gone));
        let names = Vec::from_iter(left_out.iter().map(name_of)).join(", ");
        let item = new_item(
            format!("without({}, {names})", schedule.name),
            whole.item.span,
        );
        self.program.schedules.push(Schedule {
            item,
            entries,
            left_out,
        });
        self.program.schedules.len() - 1
    }
}
