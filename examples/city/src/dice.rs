//! Seeded chance.

use std::ops::RangeInclusive;

use ecs_runtime::prelude::*;
use serde::{Deserialize, Serialize};

/// The random generator's whole state. It is a resource, so a seed decides a city's entire future.
#[derive(Resource, Debug, Serialize, Deserialize)]
pub struct Dice(pub u64);

impl Dice {
    pub fn roll(&mut self, range: RangeInclusive<u8>) -> u8 {
        let mut generator = fastrand::Rng::with_seed(self.0);
        let rolled = generator.u8(range);
        self.0 = generator.get_seed();
        rolled
    }

    /// True this many times in a hundred.
    pub fn percent(&mut self, chance: u8) -> bool {
        self.roll(1..=100) <= chance
    }
}
