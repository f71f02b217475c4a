//! The Mixed frame: seven ordinary systems, in the order of this file's bodies.
//!
//! Every entity has a point, a [`Role`], [`Vitals`], a [`Blow`] and a glyph. A fifth lack a
//! heading and a third lack a [`Record`], each at random.

use crate::data::{self, Bits, Vec2, draw, mix};
use crate::random::Random;

const WIDTH: usize = 320;
const HEIGHT: usize = 240;

/// What an entity starts with.
pub struct Start {
    pub point: Vec2,
    pub heading: Option<Vec2>,
    pub record: Option<Record>,
    pub role: Role,
    pub vitals: Vitals,
    pub blow: Blow,
}

#[derive(Clone, Copy)]
pub struct Record {
    random: Random,
    steps: u32,
    seconds: f32,
    roll: u32,
    odd: bool,
}

const _: () = assert!(size_of::<Record>() == 32);

#[derive(Clone, Copy)]
pub enum Role {
    Hero,
    Monster,
    Bystander,
}

#[derive(Clone, Copy, PartialEq)]
enum Phase {
    Alive,
    Dead,
    Reborn,
}

#[derive(Clone, Copy)]
pub struct Vitals {
    now: i32,
    full: i32,
    phase: Phase,
}

#[derive(Clone, Copy)]
pub struct Blow {
    attack: i32,
    defence: i32,
}

pub struct Screen(Vec<u8>);

pub fn start(entity: u32) -> Start {
    let draw = |stream, bound| draw(entity, stream, bound);
    let full = 20 + draw(0, 80);
    Start {
        // A margin around the screen holds about a quarter of the entities.
        point: Vec2 {
            x: draw(1, WIDTH as u32 + 40) as f32 - 20.0,
            y: draw(2, HEIGHT as u32 + 40) as f32 - 20.0,
        },
        heading: (draw(3, 5) != 0).then(|| heading(mix(entity.into()) as u32)),
        record: (draw(4, 3) != 0).then(|| Record {
            random: Random::of(entity),
            steps: draw(5, 10),
            seconds: 0.0,
            roll: 0,
            odd: false,
        }),
        role: match draw(6, 10) {
            0 => Role::Bystander,
            1..=3 => Role::Hero,
            _ => Role::Monster,
        },
        vitals: Vitals {
            now: 1 + draw(7, full) as i32,
            full: full as i32,
            phase: Phase::Alive,
        },
        blow: Blow {
            attack: draw(8, 12) as i32,
            defence: draw(9, 8) as i32,
        },
    }
}

/// A row for [`damage`] alone. One in eight is dead, and the others outlast the measurement.
pub fn fighter(entity: u32) -> (Vitals, Blow) {
    let Start { vitals, blow, .. } = start(entity);
    let dead = draw(entity, 10, 8) == 0;
    let now = if dead { 0 } else { i32::MAX };
    (Vitals { now, ..vitals }, blow)
}

#[inline]
fn heading(bits: u32) -> Vec2 {
    Vec2 {
        x: (bits & 15) as f32 - 7.5,
        y: (bits >> 4 & 15) as f32 - 7.5,
    }
}

pub use data::glide;

#[inline]
pub fn log(record: &mut Record, delta: f32) {
    record.steps += 1;
    record.seconds += delta;
    record.roll = record.random.draw();
    record.odd = !record.odd;
}

/// Every tenth frame, picks a new heading. Left of the screen it leads to the right.
#[inline]
pub fn turn(point: &Vec2, old: &mut Vec2, record: &mut Record) {
    if record.steps.is_multiple_of(10) {
        *old = heading(record.random.draw());
        if point.x < 0.0 {
            old.x = old.x.abs();
        }
    }
}

#[inline]
pub fn live(vitals: &mut Vitals) {
    match vitals.phase {
        Phase::Alive if vitals.now <= 0 => vitals.phase = Phase::Dead,
        Phase::Alive => {}
        Phase::Dead => {
            vitals.now = vitals.full;
            vitals.phase = Phase::Reborn;
        }
        Phase::Reborn => vitals.phase = Phase::Alive,
    }
}

#[inline]
pub fn damage(vitals: &mut Vitals, blow: &Blow) {
    if vitals.now > 0 && blow.attack > blow.defence {
        vitals.now = (vitals.now - (blow.attack - blow.defence)).max(0);
    }
}

#[inline]
pub fn dress(glyph: &mut u8, role: &Role, vitals: &Vitals) {
    *glyph = match vitals.phase {
        Phase::Alive => match role {
            Role::Hero => b'H',
            Role::Monster => b'M',
            Role::Bystander => b'b',
        },
        Phase::Dead => b'x',
        Phase::Reborn => b'*',
    };
}

/// Adds the glyph to its cell, so that the order of the rows makes no difference.
#[inline]
pub fn paint(screen: &mut Screen, point: &Vec2, glyph: u8) {
    let (x, y) = (point.x as i32, point.y as i32);
    if x >= 0 && x < WIDTH as i32 && y >= 0 && y < HEIGHT as i32 {
        let cell = &mut screen.0[y as usize * WIDTH + x as usize];
        *cell = cell.wrapping_add(glyph);
    }
}

impl Default for Screen {
    fn default() -> Self {
        Self(vec![0; WIDTH * HEIGHT])
    }
}

impl Bits for &Screen {
    fn bits(self) -> u64 {
        data::combine(self.0.iter().map(|&cell| cell.into()))
    }
}

impl Bits for Record {
    fn bits(self) -> u64 {
        data::combine([
            self.random.bits(),
            self.steps.bits(),
            self.seconds.bits(),
            self.roll.bits(),
            self.odd.into(),
        ])
    }
}

impl Bits for Vitals {
    fn bits(self) -> u64 {
        data::combine([self.now as u64, self.phase as u64])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_frame_has_entities_in_each_phase() {
        let mut entities = Vec::from_iter((0..1000).map(start));
        for frame in 0..500 {
            for entity in &mut entities {
                live(&mut entity.vitals);
                damage(&mut entity.vitals, &entity.blow);
            }
            for phase in [Phase::Alive, Phase::Dead, Phase::Reborn] {
                let found = entities.iter().any(|entity| entity.vitals.phase == phase);
                assert!(found || frame < 2, "frame {frame}");
            }
        }
    }
}
