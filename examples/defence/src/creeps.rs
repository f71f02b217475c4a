//! The enemy: how it comes, walks and ends.

use ecs_runtime::prelude::*;
use serde::{Deserialize, Serialize};

use crate::board::{Cell, Point, ROAD};
use crate::clock::{STEP, steps};
use crate::contracts::{Cause, Chill, Creep, Flash, Health, Located, Travelled};
use crate::cooldown::Cooldown;
use crate::waves::{Wave, Waves};
use crate::{Phase, Player};

#[derive(Component, Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Breed {
    Grunt,
    Runner,
    Brute,
    Boss,
}

pub struct Traits {
    /// Cells a second.
    pub speed: f32,
    /// Taken off the damage of each hit.
    pub armour: u32,
    pub bounty: u32,
    /// The lives that it takes if it reaches the keep.
    pub bite: u32,
}

impl Breed {
    pub fn traits(self) -> Traits {
        let (speed, armour, bounty, bite) = match self {
            Self::Grunt => (1.7, 0, 7, 1),
            Self::Runner => (3.0, 0, 5, 1),
            Self::Brute => (1.2, 3, 20, 2),
            Self::Boss => (1.0, 2, 100, 5),
        };
        Traits { speed, armour, bounty, bite }
    }

    /// How far it walks in one step.
    pub fn stride(self, is_chilled: bool) -> f32 {
        self.traits().speed * STEP.as_secs_f32() * if is_chilled { 0.55 } else { 1.0 }
    }
}

#[derive(Resource, Clone, Serialize, Deserialize)]
pub struct Invasion {
    pub waves: Waves,
    /// The number of waves that are over.
    pub beaten: usize,
    /// How many creeps of the current wave have set out.
    pub sent: u32,
    /// Steps until the next one does.
    pub wait: u32,
    /// Steps since the battle began.
    pub step: u32,
}

impl Invasion {
    pub fn new(waves: Waves) -> Self {
        let wait = steps(waves[0].rest);
        Self { waves, beaten: 0, sent: 0, wait, step: 0 }
    }

    pub fn wave(&self) -> Option<&Wave> {
        self.waves.get(self.beaten)
    }

    /// Whole seconds until the current wave starts, or `None` once it has.
    pub fn countdown(&self) -> Option<u32> {
        (self.sent == 0).then(|| self.wait.div_ceil(steps(1.0)))
    }
}

/// Sends the current wave, one creep at a time, and moves on when the road is clear.
#[system]
pub fn invade(
    mut invasion: ResMut<Invasion>,
    mut player: ResMut<Player>,
    on_the_road: Query<dyn Creep, ()>,
    mut creeps: Spawner<dyn Creep>,
) {
    invasion.step += 1;
    invasion.wait = invasion.wait.saturating_sub(1);
    if invasion.wait > 0 {
        return;
    }
    let next = invasion.wave().and_then(|wave| wave.group_of(invasion.sent));
    if let Some(group) = next {
        let health = Health { left: group.health, full: group.health };
        creeps.spawn((group.breed, health, Travelled(0.0), ROAD[0], ROAD[0].centre()));
        invasion.wait = steps(group.gap);
        invasion.sent += 1;
    } else if on_the_road.is_empty() {
        invasion.beaten += 1;
        invasion.sent = 0;
        match invasion.wave() {
            Some(wave) => invasion.wait = steps(wave.rest),
            None => {
                player.phase = Phase::Won;
                player.score += 500 * player.lives + player.gold;
            }
        }
    }
}

#[each(dyn Creep)]
pub fn march(
    creep: Entity<dyn Creep>,
    breed: &Breed,
    is_chilled: Has<Cooldown<Chill>>,
    travelled: &mut Travelled,
    point: &mut Point,
    cell: &Cell,
    mut commands: Commands,
) {
    travelled.0 += breed.stride(is_chilled);
    *point = Point::on_road(travelled.0).unwrap_or(*point);
    // An indexed component changes only by a command, which keeps its lookup right.
    if point.cell() != *cell {
        commands.insert(creep, point.cell());
    }
}

/// Pays for the creeps that have died, and charges for those that have reached the keep.
#[each(dyn Creep)]
pub fn settle(
    entity: Entity<dyn Creep>,
    creep: View<dyn Creep>,
    mut player: ResMut<Player>,
    mut flashes: Spawner<dyn Flash>,
    mut commands: Commands,
) {
    let traits = creep.breed().traits();
    let cause = if creep.health().left == 0 {
        player.gold += traits.bounty;
        player.score += 10 * traits.bounty;
        Cause::Kill(*creep.breed())
    } else if Point::on_road(creep.travelled().0).is_none() {
        player.lives = player.lives.saturating_sub(traits.bite);
        if player.lives == 0 {
            player.phase = Phase::Lost;
        }
        Cause::Breach
    } else {
        return;
    };
    commands.despawn(entity);
    flashes.spawn((cause, *creep.point(), Cooldown::new(steps(0.6))));
}
