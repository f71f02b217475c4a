//! What systems remember from run to run, for saves and histories.

use std::any::Any;

use crate::schedule::PreparedSchedule;

/// What one prepared system remembers.
pub(crate) struct Memory<'a> {
    pub seen: u64,
    pub saved: &'a [Box<dyn Any + Send + Sync>],
}

impl PreparedSchedule {
    /// In the order that the systems were prepared.
    pub fn memories(&self) -> impl Iterator<Item = Memory<'_>> {
        self.systems.iter().map(|instance| Memory {
            seen: instance.seen,
            saved: &instance.extras.saved,
        })
    }

    pub fn seen_mut(&mut self) -> impl Iterator<Item = &mut u64> {
        self.systems.iter_mut().map(|instance| &mut instance.seen)
    }
}
