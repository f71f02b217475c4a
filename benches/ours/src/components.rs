//! What several workloads declare.

use ecs_runtime::prelude::*;
use workloads::data::{self, Vec2, Vec3};

#[derive(Component, Clone, Copy)]
pub struct Position(pub Vec3);

#[derive(Component, Clone, Copy)]
pub struct Velocity(pub Vec3);

#[derive(Component, Clone, Copy)]
pub struct Point(pub Vec2);

#[derive(Component, Clone, Copy)]
pub struct Heading(pub Vec2);

#[derive(Resource)]
pub struct Time {
    pub delta: f32,
}

#[archetype]
pub trait Mover {
    fn position(&self) -> &Position;
    fn velocity(&self) -> &Velocity;
}

#[archetype]
pub trait Drifter {
    fn position(&self) -> &Position;
    fn velocity(&self) -> Option<&Velocity>;
}

#[archetype]
pub trait Wrapper {
    fn point(&self) -> &Point;
    fn heading(&self) -> &Heading;
}

pub fn time() -> Time {
    Time {
        delta: data::delta(),
    }
}

pub fn mover(entity: u32) -> (Position, Velocity) {
    (
        Position(data::position(entity)),
        Velocity(data::velocity(entity)),
    )
}

pub fn wrapper(entity: u32) -> (Point, Heading) {
    (Point(data::point(entity)), Heading(data::heading(entity)))
}
