//! The Churn frame: six systems that spawn, despawn, look up, insert and remove.
//!
//! 1. Each shooter may [`fire`], which spawns a shot.
//! 2. Each shot looks its target up, to [`steer`].
//! 3. Shots [`glide`].
//! 4. Shooters [`walk`], more slowly if they are stunned.
//! 5. Each stun counts down, and is removed at the end.
//! 6. Each shot's fuse counts down. At the end it is despawned, and its target is stunned.

use crate::data::{self, Bits, Vec2};
use crate::random::Random;

pub const SHOOTERS: u32 = 4096;
/// The frames that a stun lasts.
pub const STUN: u32 = 4;
/// The frames after which as many shots end as begin.
pub(crate) const LEAD_IN: u32 = 32;

#[derive(Clone, Copy)]
pub struct Gun {
    random: Random,
    reload: u32,
}

pub struct Launch {
    /// The target's place among the shooters, in the order of their spawning.
    pub target: usize,
    pub heading: Vec2,
    pub fuse: u32,
}

pub fn gun(shooter: u32) -> Gun {
    Gun {
        random: Random::of(shooter),
        reload: 1 + data::draw(shooter, 0, 8),
    }
}

/// Fires every 4 to 11 frames, a shot that lasts 8 to 23.
#[inline]
pub fn fire(gun: &mut Gun) -> Option<Launch> {
    if !count_down(&mut gun.reload) {
        return None;
    }
    let bits = gun.random.draw();
    gun.reload = 4 + (bits & 7);
    Some(Launch {
        target: ((bits >> 8) % SHOOTERS) as usize,
        heading: Vec2 { x: 0.0, y: 0.0 },
        fuse: 8 + (bits >> 3 & 15),
    })
}

#[inline]
pub fn steer(heading: &mut Vec2, point: &Vec2, target: &Vec2) {
    heading.x = heading.x * 0.5 + (target.x - point.x) * 4.0;
    heading.y = heading.y * 0.5 + (target.y - point.y) * 4.0;
}

pub use data::glide;

#[inline]
pub fn walk(point: &mut Vec2, heading: &Vec2, stunned: bool, delta: f32) {
    let pace = if stunned { 0.25 } else { 1.0 };
    data::advance_and_wrap(point, heading, pace * delta);
}

/// Takes a frame off, and tells whether it was the last.
#[inline]
pub fn count_down(frames: &mut u32) -> bool {
    *frames -= 1;
    *frames == 0
}

impl Bits for Gun {
    fn bits(self) -> u64 {
        data::combine([self.random.bits(), self.reload.bits()])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_number_of_shots_is_steady_after_the_lead_in() {
        let mut guns = Vec::from_iter((0..SHOOTERS).map(gun));
        let mut fuses = Vec::new();
        for frame in 0..200 {
            fuses.extend(guns.iter_mut().filter_map(fire).map(|shot| shot.fuse));
            fuses.retain_mut(|fuse| !count_down(fuse));
            let shots = fuses.len();
            assert!(frame < LEAD_IN || (7600..8200).contains(&shots), "{shots}");
        }
    }
}
