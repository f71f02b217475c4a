//! The components that all peers share.

use workloads::data::{self, Vec2, Vec3};
use workloads::{churn, mixed};

macro_rules! components {
    ($($name:ident $(($field:ty))?),*) => {$(
        #[derive(Clone, Copy, bevy_ecs::component::Component)]
        #[cfg_attr(feature = "all", derive(shipyard::Component))]
        #[cfg_attr(feature = "flecs", derive(flecs_ecs::prelude::Component))]
        #[allow(dead_code, reason = "some are only there to be stored and moved")]
        pub struct $name $((pub $field))?;
    )*};
}

components!(
    Position(Vec3),
    Velocity(Vec3),
    Rotation(Vec3),
    Health(u32),
    Point(Vec2),
    Heading(Vec2),
    Age(f32),
    Counter(u32),
    Scale(Vec3),
    Force(Vec3),
    Mass(f32),
    Team(u32),
    Shield(u32),
    Record(mixed::Record),
    Role(mixed::Role),
    Vitals(mixed::Vitals),
    Blow(mixed::Blow),
    Glyph(u8),
    Gun(churn::Gun),
    Fuse(u32),
    Number(u32)
);

macro_rules! tags {
    ($($kind:ident $tag:ident),*) => { components!($($tag),*); };
}
workloads::with_26_kinds!(tags);

pub type Body = (Position, Velocity, Rotation, Health);
pub type Unit = (
    Position,
    Velocity,
    Rotation,
    Health,
    Scale,
    Force,
    Mass,
    Team,
);

#[inline]
pub fn mover(entity: u32) -> (Position, Velocity) {
    (
        Position(data::position(entity)),
        Velocity(data::velocity(entity)),
    )
}

pub fn wrapper(entity: u32) -> (Point, Heading) {
    (Point(data::point(entity)), Heading(data::heading(entity)))
}

/// What every entity of the Mixed frame has.
pub fn actor(start: &mixed::Start) -> (Point, Role, Vitals, Blow, Glyph) {
    let (vitals, blow) = (Vitals(start.vitals), Blow(start.blow));
    (Point(start.point), Role(start.role), vitals, blow, Glyph(0))
}

pub fn fighter(entity: u32) -> (Vitals, Blow) {
    let (vitals, blow) = mixed::fighter(entity);
    (Vitals(vitals), Blow(blow))
}

pub fn shooter(entity: u32) -> (Point, Heading, Gun) {
    let (point, heading) = wrapper(entity);
    (point, heading, Gun(churn::gun(entity)))
}

#[inline]
pub fn body(entity: u32) -> Body {
    let (position, velocity) = mover(entity);
    (position, velocity, Rotation(velocity.0), Health(entity))
}

pub fn unit(entity: u32) -> Unit {
    let (position, velocity, rotation, health) = body(entity);
    let (scale, force) = (Scale(position.0), Force(velocity.0));
    (
        position,
        velocity,
        rotation,
        health,
        scale,
        force,
        Mass(1.0),
        Team(entity),
    )
}
