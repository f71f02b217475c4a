//! Pause and the fixed timestep, as conditions. A tick is a frame, and takes the steps it is owed.

use std::time::Duration;

use ecs_runtime::prelude::*;

use crate::{Phase, Player};

pub const STEP: Duration = Duration::from_millis(20);
/// Past this, a slow machine slows the game down and does not fall ever further behind.
const MOST_OWED: Duration = Duration::from_millis(250);

/// The nearest whole number of steps.
pub fn steps(seconds: f32) -> u32 {
    (seconds / STEP.as_secs_f32()).round() as u32
}

/// It belongs to the machine and not to the game, so it is neither saved nor rewound.
#[derive(Resource, Default)]
#[history(transient, keep)]
pub struct Clock {
    pub paused: bool,
    /// How long the latest frame took.
    pub frame: Duration,
    /// Time that has passed, and that no step has taken yet.
    pub owed: Duration,
}

#[system]
pub fn running(clock: Res<Clock>, player: Res<Player>) -> bool {
    !clock.paused && player.phase == Phase::Fighting
}

#[system]
pub fn owe_the_frame(mut clock: ResMut<Clock>) {
    clock.owed = (clock.owed + clock.frame).min(MOST_OWED);
}

#[system]
pub fn step_is_due(mut clock: ResMut<Clock>, player: Res<Player>) -> bool {
    let is_due = clock.owed >= STEP && !player.phase.is_over();
    if is_due {
        clock.owed -= STEP;
    }
    is_due
}
