//! A library of contracts and systems without a manifest, for `across_crates.rs` to build on.

use std::marker::PhantomData;

use ecs_runtime::prelude::*;
use ecs_runtime::{Archetype, Bundle, Declares, SystemParam};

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

/// What a moving thing starts with.
#[derive(Bundle)]
pub struct Body(pub Position, pub Velocity);

/// A component of the game's that these systems can count with.
pub trait Counter: Component {
    /// Its number.
    fn number(&mut self) -> &mut i32;
}

/// Adds `BY` to each counter.
#[each(A, partitioned)]
pub fn add<A: Declares<T> + ?Sized, T: Counter, const BY: i32>(counter: &mut T) {
    *counter.number() += BY;
}

/// Doubles each counter.
#[each_block(AnyArchetype)]
pub fn double<T: Counter>(counters: &mut [T]) {
    counters.iter_mut().for_each(|it| *it.number() *= 2);
}

/// The counters of one archetype. Its field is private.
#[derive(SystemParam)]
pub struct Counters<'w, A: Archetype + Declares<T> + ?Sized, T: Counter>(
    Query<'w, A, &'static mut T>,
);

/// Whether some counter is below the limit.
#[system]
pub fn is_below<A, T, const LIMIT: i32>(mut counters: Counters<A, T>) -> bool
where
    A: Archetype + Declares<T> + ?Sized,
    T: Counter,
{
    counters.0.iter_mut().any(|it| *it.number() < LIMIT)
}

/// Takes from each counter the number of its own runs.
pub struct Tax<T>(i32, PhantomData<T>);

impl<T> Default for Tax<T> {
    fn default() -> Self {
        Self(0, PhantomData)
    }
}

#[system]
impl<T: Counter> Tax<T> {
    #[before]
    fn raise(&mut self) {
        self.0 += 1;
    }

    #[phase]
    fn collect(&mut self, mut counters: Query<AnyArchetype, &mut T>) {
        counters.for_each(|it| *it.number() -= self.0);
    }
}
