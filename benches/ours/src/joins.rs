//! A required component joined with an optional one.

use ecs_runtime::prelude::*;
use workloads::data::{self, MANY_ROWS, Vec3};
use workloads::{Case, Presence};

use crate::components::*;
use crate::{case, digest};

#[derive(Component)]
#[component(sparse)]
pub struct RareVelocity(Vec3);

#[archetype]
pub trait RareDrifter {
    fn position(&self) -> &Position;
    fn velocity(&self) -> Option<&RareVelocity>;
}

#[each(dyn Drifter)]
fn drift(position: &mut Position, velocity: &Velocity, time: Res<Time>) {
    data::advance(&mut position.0, &velocity.0, time.delta);
}

#[each(dyn RareDrifter)]
fn drift_rarely(position: &mut Position, velocity: &RareVelocity, time: Res<Time>) {
    data::advance(&mut position.0, &velocity.0, time.delta);
}

#[manifest(archetypes(Drifter), systems(drift))]
struct Bitmap {
    time: Time,
}

#[manifest(archetypes(RareDrifter), systems(drift_rarely))]
struct Sparse {
    time: Time,
}

pub fn advance(presence: Presence) -> Vec<Case> {
    let rows = (0..MANY_ROWS).map(|entity| {
        let (position, velocity) = mover(entity);
        (position, presence.includes(entity).then_some(velocity))
    });
    let mut cases = Vec::new();
    if presence == Presence::Rare {
        let mut world = World::new(Sparse { time: time() });
        let rows = rows
            .clone()
            .map(|(position, velocity)| (position, velocity.map(|v| RareVelocity(v.0))));
        world.spawner::<dyn RareDrifter>().spawn_batch(rows);
        cases.push(case!("#[each] on a sparse set", world, digest!(Position)));
    }
    let mut world = World::new(Bitmap { time: time() });
    world.spawner::<dyn Drifter>().spawn_batch(rows);
    cases.push(case!("#[each] on a column", world, digest!(Position)));
    cases
}
