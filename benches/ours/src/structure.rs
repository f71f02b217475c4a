//! Spawning, despawning, optionals and handles, on the host.
#![allow(
    dead_code,
    reason = "some components are only there to be stored and moved"
)]

use ecs_runtime::Manifest;
use ecs_runtime::prelude::*;
use workloads::Case;
use workloads::data::{self, Bits, MANY_ROWS, ROWS, SURVIVORS, Vec3};

use crate::components::*;
use crate::digest;

macro_rules! components {
    ($($name:ident($field:ty)),*) => {$(
        #[derive(Component)]
        pub struct $name(pub $field);
    )*};
}
components!(
    Rotation(Vec3),
    Health(u32),
    Scale(Vec3),
    Force(Vec3),
    Mass(f32),
    Team(u32),
    Shield(u32)
);

#[archetype]
pub trait Body: Mover {
    fn rotation(&self) -> &Rotation;
    fn health(&self) -> &Health;
}

#[archetype]
pub trait Unit: Body {
    fn scale(&self) -> &Scale;
    fn force(&self) -> &Force;
    fn mass(&self) -> &Mass;
    fn team(&self) -> &Team;
    fn shield(&self) -> Option<&Shield>;
}

#[manifest(archetypes(Mover, Body, Unit), systems())]
struct Things {}

fn empty() -> World<Things> {
    World::new(Things {})
}

type BodyParts = (Position, Velocity, Rotation, Health);

fn body(entity: u32) -> BodyParts {
    let (position, velocity) = mover(entity);
    (position, velocity, Rotation(velocity.0), Health(entity))
}

pub fn unit(entity: u32) -> (BodyParts, Scale, Force, Mass, Team) {
    let (position, velocity) = mover(entity);
    let (scale, force) = (Scale(position.0), Force(velocity.0));
    (body(entity), scale, force, Mass(1.0), Team(entity))
}

pub fn spawn() -> Vec<Case> {
    let kept = |world: &mut World<Things>| {
        let mut bodies = world.spawner::<dyn Body>();
        for entity in 0..ROWS {
            bodies.spawn(body(entity));
        }
    };
    let anew = |world: &mut World<Things>| {
        for entity in 0..ROWS {
            world.spawner::<dyn Body>().spawn(body(entity));
        }
    };
    let reserved = move |world: &mut World<Things>| {
        world.spawner::<dyn Body>().reserve(ROWS as usize);
        kept(world);
    };
    vec![
        Case::fresh("spawner.spawn", empty, kept, digest!(Position)),
        Case::fresh("world.spawner().spawn", empty, anew, digest!(Position)),
        Case::fresh("reserve, spawner.spawn", empty, reserved, digest!(Position)),
    ]
}

pub fn spawn_batch() -> Case {
    let run = |world: &mut World<Things>| {
        world.spawner::<dyn Body>().spawn_batch((0..ROWS).map(body));
    };
    Case::fresh("spawn_batch", empty, run, digest!(Position))
}

pub fn despawn() -> Case {
    let make = || {
        let mut world = empty();
        let bodies = (0..ROWS + SURVIVORS).map(body);
        let doomed = data::doomed(world.spawner::<dyn Body>().spawn_batch(bodies));
        (world, doomed)
    };
    let positions: fn(&World<Things>) -> u64 = digest!(Position);
    Case::fresh(
        "despawn",
        make,
        |(world, doomed)| {
            for &entity in &*doomed {
                world.despawn(entity).unwrap();
            }
        },
        move |(world, _)| positions(world),
    )
}

pub fn toggle() -> Case {
    let units = (0..ROWS).map(unit);
    let mut world = empty();
    let handles: Vec<_> = world.spawner::<dyn Unit>().spawn_batch(units).collect();
    let run = move |sum: &mut u64| {
        for (&entity, n) in handles.iter().zip(0..) {
            world.insert(entity, Shield(n)).unwrap();
        }
        let removed = handles
            .iter()
            .map(|&entity| world.remove::<Shield>(entity).unwrap());
        *sum += removed.map(|shield| shield.unwrap().0.bits()).sum::<u64>();
    };
    Case::steady("insert, remove", 0, run, |sum| *sum)
}

#[manifest(archetypes(Mover), systems())]
struct OnlyMovers {}

fn handles<M: Manifest>(world: &World<M>) -> Vec<Entity<dyn Mover>> {
    data::shuffled(world.query::<dyn Mover, Entity>())
}

fn get_by_query<M: Manifest>(api: &'static str, world: World<M>) -> Case {
    let handles = handles(&world);
    let run = move |sum: &mut u64| {
        let positions = world.query::<dyn Mover, &Position>();
        let found = handles.iter().map(|&entity| positions.get(entity).unwrap());
        *sum += found.map(|position| position.0.x.bits()).sum::<u64>();
    };
    Case::steady(api, 0, run, |sum| *sum)
}

/// The peers' worlds hold one archetype, and so does that of the first case.
pub fn get() -> Vec<Case> {
    let rows = (0..MANY_ROWS).map(mover);
    let mut only_movers = World::new(OnlyMovers {});
    only_movers.spawner::<dyn Mover>().spawn_batch(rows.clone());
    let [several, world] = [(); 2].map(|()| {
        let mut world = empty();
        world.spawner::<dyn Mover>().spawn_batch(rows.clone());
        world
    });
    let handles = handles(&world);
    let by_world = move |sum: &mut u64| {
        let found = handles
            .iter()
            .map(|&entity| world.get::<Position>(entity).unwrap());
        *sum += found.map(|position| position.0.x.bits()).sum::<u64>();
    };
    vec![
        get_by_query("Query::get", only_movers),
        get_by_query("Query::get, several archetypes", several),
        Case::steady("World::get", 0, by_world, |sum| *sum),
    ]
}
