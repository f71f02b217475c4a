//! The steps of a schedule, and what is kept of them once `without(..)` has had its say.

use std::any::TypeId;
use std::slice;

use super::{Site, Span, SystemDesc, without_arguments};
use crate::words::{self, Text, same};

#[derive(Clone, Copy)]
pub enum StepDesc<'a> {
    System(&'a SystemDesc<'a>),
    Parallel(&'a [&'a SystemDesc<'a>]),
    Schedule(&'a ScheduleDesc<'a>),
    /// A schedule, less the steps of these names. Names, since the steps may be private.
    Without(&'a ScheduleDesc<'a>, &'a [&'a str]),
    Guard(GuardDesc<'a>),
}

/// A `when(..)` or a `repeat(..)`.
#[derive(Clone, Copy)]
pub struct GuardDesc<'a> {
    pub condition: &'a SystemDesc<'a>,
    pub repeats: bool,
    pub entries: &'a [EntryDesc<'a>],
}

/// A step, and where it is listed.
pub struct EntryDesc<'a> {
    pub step: StepDesc<'a>,
    pub span: Span,
}

pub struct ScheduleDesc<'a> {
    pub name: &'a str,
    pub site: Site<'a>,
    pub id: TypeId,
    pub entries: &'a [EntryDesc<'a>],
}

impl<'a> StepDesc<'a> {
    /// The systems that the step runs side by side, and the steps that it runs after them.
    pub const fn parts(&self) -> (&[&'a SystemDesc<'a>], &'a [EntryDesc<'a>]) {
        match self {
            Self::System(system) => (slice::from_ref(system), &[]),
            Self::Parallel(systems) => (systems, &[]),
            Self::Schedule(schedule) | Self::Without(schedule, _) => (&[], schedule.entries),
            Self::Guard(guard) => (slice::from_ref(&guard.condition), guard.entries),
        }
    }

    /// The schedule that it runs, whole or not.
    pub const fn schedule(&self) -> Option<&'a ScheduleDesc<'a>> {
        match *self {
            Self::Schedule(schedule) | Self::Without(schedule, _) => Some(schedule),
            Self::System(_) | Self::Parallel(_) | Self::Guard(_) => None,
        }
    }
}

impl<'a> ScheduleDesc<'a> {
    /// Fails the build unless `without(..)` has something to leave out under this name.
    #[track_caller]
    pub const fn verify_has(&self, name: &str) {
        if !LeftOut::NONE.and(&[name]).is_among(self.entries) {
            let mut text = Text::new();
            words::nothing_to_leave_out(&mut text, self.name, name);
            text.fail_unless_empty();
        }
    }
}

/// The names of each `without(..)` around a step.
pub(crate) struct LeftOut<'l> {
    names: &'l [&'l str],
    outer: Option<&'l Self>,
}

impl<'l> LeftOut<'l> {
    pub const NONE: &'static LeftOut<'static> = &LeftOut {
        names: &[],
        outer: None,
    };

    const fn and(&'l self, names: &'l [&'l str]) -> Self {
        Self {
            names,
            outer: Some(self),
        }
    }

    /// What is left out of the steps that are nested in this one.
    pub const fn within(&'l self, step: &StepDesc<'l>) -> Self {
        match step {
            StepDesc::Without(_, names) => self.and(names),
            _ => Self { ..*self },
        }
    }

    /// The bare name of a generic system stands for each of its instantiations.
    pub const fn has(&self, name: &str) -> bool {
        each!(given in self.names => if same(given, name) || same(given, without_arguments(name)) {
            return true;
        });
        matches!(self.outer, Some(outer) if outer.has(name))
    }

    /// Whether all that is nested in the step goes: its schedule does, or its condition.
    pub const fn has_whole(&self, step: &StepDesc<'_>) -> bool {
        match step {
            StepDesc::Schedule(schedule) | StepDesc::Without(schedule, _) => {
                self.has(schedule.name)
            }
            StepDesc::Guard(guard) => self.has(guard.condition.name),
            StepDesc::System(_) | StepDesc::Parallel(_) => false,
        }
    }

    const fn is_among(&self, entries: &[EntryDesc<'_>]) -> bool {
        each!(entry in entries => {
            let (systems, nested) = entry.step.parts();
            each!(system in systems => if self.has(system.name) {
                return true;
            });
            if self.has_whole(&entry.step) || self.is_among(nested) {
                return true;
            }
        });
        false
    }
}

/// A step as it runs: with nothing that a `without(..)` leaves out.
pub struct KeptStep<'a> {
    pub entry: &'a EntryDesc<'a>,
    /// As in [`StepDesc::parts`].
    pub systems: Vec<&'a SystemDesc<'a>>,
    pub nested: Vec<Self>,
    /// The systems that are left out of it, at any depth.
    pub left_out: Vec<&'a SystemDesc<'a>>,
}

impl<'a> KeptStep<'a> {
    pub fn list(entries: &'a [EntryDesc<'a>]) -> Vec<Self> {
        Self::keep(entries, LeftOut::NONE, &mut Vec::new())
    }

    fn keep(
        entries: &'a [EntryDesc<'a>],
        names: &LeftOut<'_>,
        left_out: &mut Vec<&'a SystemDesc<'a>>,
    ) -> Vec<Self> {
        let mut kept = Vec::new();
        for entry in entries {
            if names.has_whole(&entry.step) {
                let whole = Self::list(slice::from_ref(entry));
                left_out.extend_from_slice(&whole[0].left_out);
                Self::each_system(&whole, &mut |system| left_out.push(system));
                continue;
            }
            let (listed, nested) = entry.step.parts();
            let (mut systems, mut gone) = (Vec::new(), Vec::new());
            for &system in listed {
                match names.has(system.name) {
                    true => gone.push(system),
                    false => systems.push(system),
                }
            }
            let nested = Self::keep(nested, &names.within(&entry.step), &mut gone);
            left_out.extend_from_slice(&gone);
            if listed.is_empty() || !systems.is_empty() {
                kept.push(Self {
                    entry,
                    systems,
                    nested,
                    left_out: gone,
                });
            }
        }
        kept
    }

    /// Visits the systems of these steps and of all that is nested in them, in listed order.
    pub fn each_system(steps: &[Self], visit: &mut dyn FnMut(&'a SystemDesc<'a>)) {
        for step in steps {
            step.systems.iter().for_each(|system| visit(system));
            Self::each_system(&step.nested, visit);
        }
    }
}
