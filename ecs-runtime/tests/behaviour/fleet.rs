//! The contracts that the tests share.

use ecs_runtime::Manifest;
pub use ecs_runtime::prelude::*;

#[derive(Component, Clone, Copy, Debug, PartialEq)]
pub struct Position(pub i32);

#[derive(Component, Clone, Copy, Debug, PartialEq)]
#[component(tracked)]
pub struct Hull(pub u32);

#[derive(Component, Clone, Copy, Debug, PartialEq)]
#[component(tracked)]
pub struct Shield(pub u32);

#[derive(Component, Clone, Copy, Debug, PartialEq)]
pub struct Frozen;

#[derive(Component, Clone, Debug, PartialEq)]
#[component(sparse)]
pub struct Cargo(pub String);

#[derive(Component, Clone, Copy, Debug, PartialEq)]
pub struct Scrap(pub u32);

#[archetype(abstract)]
pub trait Placed {
    fn position(&self) -> &Position;
}

#[archetype]
pub trait Ship: Placed {
    fn hull(&self) -> &Hull;
    fn shield(&self) -> Option<&Shield>;
    fn frozen(&self) -> Option<&Frozen>;
    fn cargo(&self) -> Option<&Cargo>;
}

#[archetype]
pub trait Flagship: Ship {}

#[archetype]
pub trait Wreck: Placed {
    fn scrap(&self) -> &Scrap;
    fn cargo(&self) -> Option<&Cargo>;
}

/// What a test's systems have to tell it.
#[derive(Resource, Default)]
pub struct Log(pub Vec<String>);

impl Log {
    pub fn note(&mut self, entry: impl std::fmt::Debug) {
        self.0.push(format!("{entry:?}").replace('"', ""));
    }
}

/// A world of the fleet's archetypes and a [`Log`], with the given `systems(..)` and `schedules(..)`.
macro_rules! world {
    ($($lists:tt)*) => {{
        #[manifest(archetypes(Ship, Flagship, Wreck), $($lists)*)]
        struct Fleet {
            log: Log,
        }
        impl Logged for Fleet {
            fn log(&mut self) -> &mut Log {
                &mut self.log
            }
        }
        World::new(Fleet { log: Log::default() })
    }};
}
pub(crate) use world;

pub trait Logged: Manifest {
    fn log(&mut self) -> &mut Log;
}

/// Empties the log.
pub fn logged(world: &mut World<impl Logged>) -> Vec<String> {
    std::mem::take(&mut world.resources_mut().log().0)
}

/// Ticks, and returns what was logged.
pub fn tick(world: &mut World<impl Logged>) -> Vec<String> {
    world.tick().unwrap();
    logged(world)
}

/// Ships at the positions from 0 to `count`, each with a hull of 10.
macro_rules! ships {
    ($world:ident, $count:expr) => {
        Vec::from_iter(
            $world
                .spawner::<dyn Ship>()
                .spawn_batch((0..$count).map(|n| (Position(n), Hull(10)))),
        )
    };
}
pub(crate) use ships;

pub fn positions<'a>(found: impl IntoIterator<Item = &'a Position>) -> Vec<i32> {
    found.into_iter().map(|position| position.0).collect()
}

pub fn all_positions(world: &World<impl Manifest>) -> Vec<i32> {
    positions(world.query::<AnyArchetype, &Position>())
}
