//! Every kind of entity, and what it carries.

use ecs_runtime::prelude::*;
use serde::{Deserialize, Serialize};

use crate::board::{Cell, Point};
use crate::cooldown::Cooldown;
use crate::creeps::Breed;
use crate::turrets::Weapon;

/// It takes up a cell, and carries up to three turrets.
#[archetype]
pub trait Tower {
    fn cell(&self) -> &Cell;
}

#[archetype]
pub trait Turret {
    /// A required relation, so selling a tower takes its turrets with it.
    fn tower(&self) -> &MountedOn;
    fn weapon(&self) -> &Weapon;
    fn facing(&self) -> &Facing;
    /// An optional relation, so it is removed when the creep dies.
    fn target(&self) -> Option<&Target>;

    #[one_of(mode)]
    fn idle(&self) -> Option<&Idle>;
    #[one_of(mode)]
    fn aiming(&self) -> Option<&Aiming>;
    #[one_of(mode)]
    fn reloading(&self) -> Option<&Cooldown<Reload>>;
}

#[archetype(abstract)]
pub trait Located {
    fn point(&self) -> &Point;
}

#[archetype]
pub trait Creep: Located {
    fn cell(&self) -> &Cell;
    fn breed(&self) -> &Breed;
    fn health(&self) -> &Health;
    fn travelled(&self) -> &Travelled;
    fn chill(&self) -> Option<&Cooldown<Chill>>;
}

/// It follows its target. If that dies first, it lands where the target was last seen.
#[archetype]
pub trait Shot: Located {
    fn weapon(&self) -> &Weapon;
    fn facing(&self) -> &Facing;
    fn target(&self) -> Option<&Target>;
}

/// It is only for show. As an entity, it is rewound with the rest.
#[archetype]
pub trait Flash: Located {
    fn cause(&self) -> &Cause;
    fn fade(&self) -> &Cooldown<Fade>;
}

#[derive(Component, Clone, Serialize, Deserialize)]
#[component(relation)]
pub struct MountedOn(pub Entity<dyn Tower>);

#[derive(Component, Clone, Serialize, Deserialize)]
#[component(relation)]
pub struct Target(pub Entity<dyn Creep>);

/// Where a turret points, or a shot is going.
#[derive(Component, Clone, Serialize, Deserialize)]
pub struct Facing(pub Point);

#[derive(Component, Clone, Serialize, Deserialize)]
pub struct Idle;

#[derive(Component, Clone, Serialize, Deserialize)]
pub struct Aiming;

#[derive(Component, Clone, Serialize, Deserialize)]
pub struct Health {
    pub left: u32,
    pub full: u32,
}

/// How far along the road a creep is.
#[derive(Component, Clone, Serialize, Deserialize)]
pub struct Travelled(pub f32);

#[derive(Component, Clone, Copy, Serialize, Deserialize)]
pub enum Cause {
    Hit(Weapon),
    Kill(Breed),
    Breach,
}

// What the cooldowns wait for.
#[derive(Clone)]
pub struct Reload;
#[derive(Clone)]
pub struct Chill;
#[derive(Clone)]
pub struct Fade;
