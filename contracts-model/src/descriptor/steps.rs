//! The steps of a schedule, and the one walk over them.

use std::any::TypeId;
use std::slice;

use super::{Site, Span, SystemDesc};

#[derive(Clone, Copy)]
pub enum StepDesc<'a> {
    System(&'a SystemDesc<'a>),
    Parallel(&'a [&'a SystemDesc<'a>]),
    Schedule(&'a ScheduleDesc<'a>),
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
            Self::Schedule(schedule) => (&[], schedule.entries),
        }
    }
}

impl<'a> EntryDesc<'a> {
    /// Every step of the list and all that is nested in it, in the order of running, each with how
    /// deeply it is nested.
    pub fn walk(entries: &'a [Self]) -> impl Iterator<Item = (usize, &'a StepDesc<'a>)> {
        let mut path = vec![entries.iter()];
        std::iter::from_fn(move || {
            loop {
                if let Some(entry) = path.last_mut()?.next() {
                    let depth = path.len() - 1;
                    path.push(entry.step.parts().1.iter());
                    return Some((depth, &entry.step));
                }
                path.pop();
            }
        })
    }
}
