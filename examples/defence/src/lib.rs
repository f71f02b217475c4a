//! The rules of a tower defence game. Nothing here draws, or reads a key or the time.
//!
//! Start with `contracts.rs`, which says what there is, and the manifest below, which says what
//! happens. A [`Session`] runs it.

pub mod board;
pub mod clock;
pub mod contracts;
pub mod cooldown;
pub mod creeps;
pub mod orders;
pub mod script;
mod session;
pub mod turrets;
pub mod waves;

use ecs_runtime::prelude::*;
use serde::{Deserialize, Serialize};

use clock::Clock;
use contracts::{Chill, Creep, Fade, Flash, Reload, Shot, Tower, Turret};
use creeps::Invasion;
pub use session::Session;

#[manifest(
    archetypes(Tower, Turret, Creep, Shot, Flash),
    systems(
        // Outside the `when`, so that the player can build during a pause.
        orders::obey,
        when(clock::running, clock::owe_the_frame, repeat(clock::step_is_due, Step)),
    )
)]
pub struct Defence {
    pub clock: Clock,
    pub invasion: Invasion,
    pub player: Player,
}

/// A fiftieth of a second of the battle.
#[schedule(
    Cooldowns,
    creeps::invade,
    creeps::march,
    turrets::acquire,
    turrets::swing,
    turrets::fire,
    turrets::rearm,
    turrets::fly,
    creeps::settle
)]
struct Step;

#[schedule(
    cooldown::cool::<Reload>,
    cooldown::cool::<Chill>,
    cooldown::cool::<Fade>,
    cooldown::wear_off::<dyn Creep, Chill>,
    cooldown::expire::<dyn Flash, Fade>,
)]
struct Cooldowns;

#[derive(Resource, Clone, Serialize, Deserialize)]
pub struct Player {
    pub phase: Phase,
    pub gold: u32,
    pub lives: u32,
    pub score: u32,
}

impl Player {
    const NEW: Self = Self { phase: Phase::Preparing, gold: 130, lives: 10, score: 0 };
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Phase {
    /// Time stands still until the first turret is built.
    Preparing,
    Fighting,
    Won,
    Lost,
}

impl Phase {
    pub fn is_over(self) -> bool {
        matches!(self, Self::Won | Self::Lost)
    }
}
