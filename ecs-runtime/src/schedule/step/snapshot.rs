//! What systems remember from run to run, for saves and histories.

use std::sync::Arc;

use crate::history::KeptValue;
use crate::schedule::Plan;

/// One listing of a system.
pub(crate) struct Memory<'a> {
    pub seen: u64,
    pub kept: &'a [Arc<dyn KeptValue>],
}

impl Plan {
    /// In the order that the systems were prepared.
    pub fn memories(&self) -> impl Iterator<Item = Memory<'_>> {
        let instances = self.steps.iter().flat_map(|step| &*step.members);
        instances.map(|instance| Memory {
            seen: instance.seen,
            kept: &instance.kept,
        })
    }

    pub fn seen_mut(&mut self) -> impl Iterator<Item = &mut u64> {
        let instances = self.steps.iter_mut().flat_map(|step| &mut *step.members);
        instances.map(|instance| &mut instance.seen)
    }
}
