//! Every macro, under strict lints, beside items that shadow the names that a macro might use.

#![deny(warnings, missing_docs, unused_qualifications, unreachable_pub)]
#![forbid(unsafe_code)]

use ecs_runtime::prelude::*;

/// The user's own `Result`.
pub struct Result;
/// The user's own `Option`.
pub struct Option;
/// The user's own `Entity`.
pub struct Entity;
/// The user's own `Some`, `Ok` and others.
pub enum Own {
    /// Shadows the prelude's.
    Some,
    /// Shadows the prelude's.
    None,
    /// Shadows the prelude's.
    Ok,
    /// Shadows the prelude's.
    Sized,
    /// Shadows the prelude's.
    Send,
}
pub use Own::*;
/// Shadows the crate.
pub mod core {}
/// Shadows the namespace of attributes.
pub mod diagnostic {}

/// Where it is.
#[derive(Component)]
#[component(tracked)]
pub struct Position(pub i32);

/// It does not move.
#[derive(Component)]
#[component(sparse)]
pub struct Frozen;

/// A generic component.
#[derive(Component)]
pub struct Cargo<T>(pub T);

#[derive(Component)]
struct Secret;

/// How far a tick moves.
#[derive(Resource)]
pub struct Speed(pub i32);

/// How many ships there are.
#[derive(Message)]
#[contract(allow(unread_message, reason = "the host reads it"))]
pub struct Count(pub usize);

/// It is somewhere.
#[archetype(abstract)]
pub trait Placed {
    /// Where it is.
    fn position(&self) -> &Position;
}

/// It moves.
#[archetype]
pub trait Ship: Placed {
    /// Whether it is stuck.
    fn frozen(&self) -> std::option::Option<&Frozen>;
    /// What it carries.
    fn cargo(&self) -> &Cargo<u8>;

    /// A provided method.
    fn is_home(&self) -> bool {
        self.position().0 == 0
    }
}

#[archetype]
trait Spy: Ship {
    fn secret(&self) -> &Secret;
}

/// Moves each ship.
#[each(dyn Ship, filter = Without<Frozen>, partitioned)]
pub fn advance(position: &mut Position, speed: Res<Speed>) {
    position.0 += speed.0;
}

#[each_block(dyn Ship)]
fn unload(cargoes: &mut [Cargo<u8>], _ships: &[ecs_runtime::Entity<dyn Ship>]) {
    cargoes.fill_with(|| Cargo(0));
}

#[system]
fn thaw(ships: Query<dyn Ship, ecs_runtime::Entity, With<Frozen>>, mut commands: Commands) {
    for ship in &ships {
        commands.remove::<Frozen>(ship);
    }
}

/// Counts the ships that have left.
#[derive(Default)]
pub struct Census(usize);

#[system]
impl Census {
    #[phase]
    fn count(&mut self, ships: Query<dyn Ship>) {
        self.0 = ships.iter().filter(|ship| !ship.is_home()).count();
    }

    #[after]
    fn report(&self, mut counts: MessageWriter<Count>) {
        counts.write(Count(self.0));
    }
}

/// One frame.
#[schedule(parallel(advance, unload), thaw, Census)]
pub struct Frame;

/// The world.
#[manifest(archetypes(Ship, Spy), systems(Frame), schedules(Frame))]
pub struct Space {
    /// How far a tick moves.
    pub speed: Speed,
}

fn main() {
    let mut world = World::new(Space { speed: Speed(2) });
    let spy = (Position(0), Cargo(1u8), Secret);
    let spy = world.spawner::<dyn Spy>().spawn(spy);
    assert!(world.tick().is_ok());
    assert!(world.view(spy).is_some_and(|spy| !spy.is_home()));
}

#[cfg(test)]
mod tests {
    use super::{Position, Query, Ship, manifest, system};

    #[system]
    fn observe(_ships: Query<dyn Ship, &Position>) {}

    #[manifest(archetypes(Ship), systems(observe))]
    struct Trial;

    #[test]
    fn ticks() {
        assert!(super::World::new(Trial).tick().is_ok());
    }
}
