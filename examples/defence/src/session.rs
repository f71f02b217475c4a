//! The host: it owns the world, ticks it, and keeps the snapshots that rewind it.

use std::collections::VecDeque;
use std::time::Duration;

use ecs_runtime::prelude::*;
use ecs_runtime::save::Snapshot;

use crate::clock::{Clock, STEP};
use crate::creeps::Invasion;
use crate::orders::{Order, Reply};
use crate::waves::Waves;
use crate::{Defence, Player};

const STEPS_BETWEEN_SNAPSHOTS: u32 = 2;
/// Enough for at least a minute, which is longer than a wave.
const SNAPSHOTS: usize = 1500;

pub struct Session {
    pub world: World<Defence>,
    /// Each with the step at which it was taken, oldest first.
    past: VecDeque<(u32, Snapshot<Defence>)>,
    /// Time to go back by, too short to reach the newest snapshot.
    to_rewind: Duration,
}

impl Session {
    pub fn new(waves: Waves) -> Self {
        let invasion = Invasion::new(waves);
        World::new(Defence { clock: Clock::default(), invasion, player: Player::NEW }).into()
    }

    /// Carries out the order, if there is one, and lets the time pass.
    pub fn play(&mut self, time: Duration, order: Option<Order>) -> SystemResult<Option<Reply>> {
        self.remember()?;
        let mut replies = self.world.subscribe::<Reply>();
        if let Some(order) = order {
            self.world.write_message(order);
        }
        self.world.resources_mut().clock.frame = time;
        self.world.tick()?;
        Ok(self.world.read_messages(&mut replies).next().cloned())
    }

    /// Goes back by this much time, or as far as the snapshots reach.
    pub fn rewind(&mut self, time: Duration) -> SystemResult {
        self.to_rewind += time;
        while let Some((step, snapshot)) = self.past.back() {
            let Some(rest) = self.to_rewind.checked_sub(STEP * (self.step() - step)) else {
                return Ok(());
            };
            self.to_rewind = rest;
            self.world.restore(snapshot)?;
            self.past.pop_back();
        }
        self.to_rewind = Duration::ZERO;
        Ok(())
    }

    /// How far back `rewind` can go.
    pub fn reach(&self) -> Duration {
        STEP * self.past.front().map_or(0, |(step, _)| self.step() - step)
    }

    fn step(&self) -> u32 {
        self.world.resources().invasion.step
    }

    fn remember(&mut self) -> SystemResult {
        let now = self.step();
        if self.past.back().is_some_and(|(step, _)| now - step < STEPS_BETWEEN_SNAPSHOTS) {
            return Ok(());
        }
        let is_full = self.past.len() == SNAPSHOTS;
        let snapshot = match self.past.pop_front_if(|_| is_full) {
            // The oldest lends its buffers to the newest.
            Some((_, mut oldest)) => self.world.snapshot_into(&mut oldest).map(|()| oldest)?,
            None => self.world.snapshot()?,
        };
        self.past.push_back((now, snapshot));
        Ok(())
    }
}

/// A session that goes on from a world, such as a loaded one.
impl From<World<Defence>> for Session {
    fn from(world: World<Defence>) -> Self {
        Self { world, past: VecDeque::new(), to_rewind: Duration::ZERO }
    }
}
