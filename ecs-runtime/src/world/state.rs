//! The parts of a world that saves and histories read and rebuild.

use super::World;
use crate::schedule::PreparedSchedule;
use crate::storage::Storage;
use crate::system::Messages;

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
