//! The parts of a world that saves and histories read and rebuild.

use super::World;
use crate::declare::Manifest;
use crate::schedule::{PreparedSchedule, TickError};
use crate::storage::Storage;
use crate::system::Messages;
use crate::verify::ManifestError;

pub(crate) struct WorldState<'w> {
    pub schedules: &'w [PreparedSchedule],
    pub storage: &'w Storage,
    pub messages: &'w Messages,
    pub ticks: u64,
    pub host_seen: u64,
}

pub(crate) struct WorldStateMut<'w> {
    pub schedules: &'w mut [PreparedSchedule],
    pub storage: &'w mut Storage,
    pub messages: &'w mut Messages,
    pub ticks: &'w mut u64,
    pub host_seen: &'w mut u64,
}

impl<M: Manifest> World<M> {
    /// An empty world whose last schedule is the manifest's `on_load(..)`, if it has one.
    pub(crate) fn start_loading(resources: M) -> Result<Self, ManifestError> {
        Self::with_steps_to_run_once(resources, M::__DESC.on_load)
    }

    /// Runs that schedule and drops it, so that a loaded world holds no more than any other.
    pub(crate) fn finish_loading(&mut self) -> Result<(), TickError> {
        if !M::__DESC.on_load.is_empty() {
            let last = self.core.schedules.0.len() - 1;
            self.core.run(last, (&raw mut self.resources).cast())?;
            self.core.schedules.0.pop();
        }
        Ok(())
    }
}

impl<M> World<M> {
    pub(crate) fn state(&self) -> WorldState<'_> {
        let core = &self.core;
        WorldState {
            schedules: &core.schedules.0,
            storage: &core.storage,
            messages: &core.messages,
            ticks: core.ticks,
            host_seen: core.host_seen,
        }
    }

    pub(crate) fn state_mut(&mut self) -> WorldStateMut<'_> {
        let core = &mut self.core;
        WorldStateMut {
            schedules: &mut core.schedules.0,
            storage: &mut core.storage,
            messages: &mut core.messages,
            ticks: &mut core.ticks,
            host_seen: &mut core.host_seen,
        }
    }
}
