//! A library of contracts and systems without a manifest, for `across_crates.rs` to build on.

use ecs_runtime::prelude::*;

/// Where it is.
#[derive(Component, Debug, PartialEq)]
pub struct Position(pub i32);

/// How far it moves in a tick.
#[derive(Component)]
pub struct Velocity(pub i32);

/// Sent for each entity that leaves the map.
#[derive(Message)]
pub struct Escaped(pub Entity<dyn Placed>);

/// Anything on the map.
#[archetype(abstract)]
pub trait Placed {
    /// Where it is.
    fn position(&self) -> &Position;
}

/// Anything that moves.
#[archetype(abstract)]
pub trait Moving: Placed {
    /// How fast.
    fn velocity(&self) -> &Velocity;
}

#[each(dyn Moving)]
fn advance(position: &mut Position, velocity: &Velocity) {
    position.0 += velocity.0;
}

#[each(dyn Placed)]
fn watch_the_edge(
    entity: Entity<dyn Placed>,
    position: &Position,
    mut escaped: MessageWriter<Escaped>,
) {
    if position.0 > 9 {
        escaped.write(Escaped(entity));
    }
}

#[schedule(advance)]
struct Motion;

/// Its steps are private.
#[schedule(Motion, watch_the_edge)]
pub struct Physics;
