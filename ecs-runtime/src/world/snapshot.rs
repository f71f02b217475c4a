//! The parts of a world that saves and histories read and rebuild.

use super::World;
use crate::schedule::Plan;
use crate::storage::Storage;
use crate::system::Messages;

pub(crate) struct Inside<'w> {
    pub plans: &'w [Plan],
    pub storage: &'w Storage,
    pub messages: &'w Messages,
    pub ticks: u64,
    pub host_seen: u64,
}

pub(crate) struct InsideMut<'w> {
    pub plans: &'w mut [Plan],
    pub storage: &'w mut Storage,
    pub messages: &'w mut Messages,
    pub ticks: &'w mut u64,
    pub host_seen: &'w mut u64,
}

impl<M> World<M> {
    pub(crate) fn inside(&self) -> Inside<'_> {
        let core = &self.core;
        Inside {
            plans: &core.plans.0,
            storage: &core.storage,
            messages: &core.messages,
            ticks: core.ticks,
            host_seen: core.host_seen,
        }
    }

    pub(crate) fn inside_mut(&mut self) -> InsideMut<'_> {
        let core = &mut self.core;
        InsideMut {
            plans: &mut core.plans.0,
            storage: &mut core.storage,
            messages: &mut core.messages,
            ticks: &mut core.ticks,
            host_seen: &mut core.host_seen,
        }
    }
}
