//! Dense loops, by each way of writing one.

use ecs_runtime::prelude::*;
use workloads::Case;
use workloads::data::{self, ROWS};

use crate::components::*;
use crate::{case, digest, new_world};

#[each(dyn Mover)]
fn advance_each(position: &mut Position, velocity: &Velocity, time: Res<Time>) {
    data::advance(&mut position.0, &velocity.0, time.delta);
}

#[each_block(dyn Mover)]
fn advance_block(positions: &mut [Position], velocities: &[Velocity], time: Res<Time>) {
    for (position, velocity) in positions.iter_mut().zip(velocities) {
        data::advance(&mut position.0, &velocity.0, time.delta);
    }
}

#[system]
fn advance_for_each(mut movers: Query<dyn Mover, (&mut Position, &Velocity)>, time: Res<Time>) {
    movers.for_each(|(position, velocity)| data::advance(&mut position.0, &velocity.0, time.delta));
}

#[system]
fn advance_for(mut movers: Query<dyn Mover, (&mut Position, &Velocity)>, time: Res<Time>) {
    for (position, velocity) in &mut movers {
        data::advance(&mut position.0, &velocity.0, time.delta);
    }
}

#[schedule(advance_block)]
struct ByBlock;

#[schedule(advance_for_each)]
struct ByForEach;

#[schedule(advance_for)]
struct ByFor;

#[manifest(
    archetypes(Mover),
    systems(advance_each),
    schedules(ByBlock, ByForEach, ByFor)
)]
struct Motion {
    time: Time,
}

fn movers(rows: u32) -> World<Motion> {
    let mut world = new_world(Motion { time: time() });
    world
        .spawner::<dyn Mover>()
        .spawn_batch((0..rows).map(mover));
    world
}

pub fn by_each(rows: u32) -> Case {
    case!("#[each]", movers(rows), digest!(Position))
}

pub fn advance(rows: u32) -> Vec<Case> {
    vec![
        by_each(rows),
        case!("#[each_block]", movers(rows), ByBlock, digest!(Position)),
        case!("for_each", movers(rows), ByForEach, digest!(Position)),
        case!("for", movers(rows), ByFor, digest!(Position)),
    ]
}

#[each(dyn Wrapper)]
fn wrap_each(point: &mut Point, heading: &Heading, time: Res<Time>) {
    data::advance_and_wrap(&mut point.0, &heading.0, time.delta);
}

#[each_block(dyn Wrapper)]
fn wrap_block(points: &mut [Point], headings: &[Heading], time: Res<Time>) {
    for (point, heading) in points.iter_mut().zip(headings) {
        data::advance_and_wrap(&mut point.0, &heading.0, time.delta);
    }
}

#[system]
fn wrap_for_each(mut rows: Query<dyn Wrapper, (&mut Point, &Heading)>, time: Res<Time>) {
    rows.for_each(|(point, heading)| data::advance_and_wrap(&mut point.0, &heading.0, time.delta));
}

#[schedule(wrap_block)]
struct WrapByBlock;

#[schedule(wrap_for_each)]
struct WrapByForEach;

#[manifest(
    archetypes(Wrapper),
    systems(wrap_each),
    schedules(WrapByBlock, WrapByForEach)
)]
struct Torus {
    time: Time,
}

fn wrappers() -> World<Torus> {
    let mut world = new_world(Torus { time: time() });
    let rows = (0..ROWS).map(wrapper);
    world.spawner::<dyn Wrapper>().spawn_batch(rows);
    world
}

pub fn wrap() -> Vec<Case> {
    vec![
        case!("#[each]", wrappers(), digest!(Point)),
        case!("#[each_block]", wrappers(), WrapByBlock, digest!(Point)),
        case!("for_each", wrappers(), WrapByForEach, digest!(Point)),
    ]
}
