//! Query terms, each beside the plain `#[each]` that does the same arithmetic.

use ecs_runtime::prelude::*;
use workloads::data::{self, GRAVITY, ROWS, Vec3};
use workloads::{Case, Term};

use crate::components::*;
use crate::{case, digest};

#[derive(Component)]
#[component(tracked)]
pub struct TrackedPosition(Vec3);

#[derive(Resource, Default)]
pub struct Total(u32);

#[archetype]
pub trait TrackedMover {
    fn position(&self) -> &TrackedPosition;
    fn velocity(&self) -> &Velocity;
}

#[each(dyn Mover)]
fn advance(position: &mut Position, velocity: &Velocity, time: Res<Time>) {
    data::advance(&mut position.0, &velocity.0, time.delta);
}

#[each(dyn Mover)]
fn advance_by_mut(mut position: Mut<Position>, velocity: &Velocity, time: Res<Time>) {
    data::advance(&mut position.0, &velocity.0, time.delta);
}

#[each(dyn TrackedMover)]
fn track(position: &mut TrackedPosition, velocity: &Velocity, time: Res<Time>) {
    data::advance(&mut position.0, &velocity.0, time.delta);
}

#[each(dyn TrackedMover)]
fn track_by_mut(mut position: Mut<TrackedPosition>, velocity: &Velocity, time: Res<Time>) {
    data::advance(&mut position.0, &velocity.0, time.delta);
}

#[each(dyn Wrapper)]
fn tally(point: &Point, heading: &Heading, mut total: ResMut<Total>) {
    data::tally(&mut total.0, &point.0, &heading.0);
}

#[each(dyn Wrapper)]
fn tally_by_view(row: View<dyn Wrapper>, mut total: ResMut<Total>) {
    data::tally(&mut total.0, &row.point().0, &row.heading().0);
}

#[each(dyn Mover)]
fn fall(position: &mut Position, time: Res<Time>) {
    data::advance(&mut position.0, &GRAVITY, time.delta);
}

#[each(dyn Drifter)]
fn advance_or_fall(position: &mut Position, velocity: Option<&Velocity>, time: Res<Time>) {
    let velocity = velocity.map_or(GRAVITY, |velocity| velocity.0);
    data::advance(&mut position.0, &velocity, time.delta);
}

macro_rules! schedules {
    ($($schedule:ident $system:ident),*) => {
        $(
            #[schedule($system)]
            struct $schedule;
        )*

        #[manifest(archetypes(Mover, TrackedMover, Wrapper, Drifter), schedules($($schedule),*))]
        struct Terms {
            time: Time,
            total: Total,
        }
    };
}
schedules!(
    Advance advance, AdvanceByMut advance_by_mut, Track track, TrackByMut track_by_mut,
    Tally tally, TallyByView tally_by_view, Fall fall, AdvanceOrFall advance_or_fall
);

/// A world that has [`ROWS`] entities of one archetype.
macro_rules! world_of {
    ($archetype:ty, $bundle:expr) => {{
        let mut world = World::new(Terms {
            time: time(),
            total: Total::default(),
        });
        let rows = (0..ROWS).map($bundle);
        world.spawner::<$archetype>().spawn_batch(rows);
        world
    }};
}

fn movers() -> World<Terms> {
    world_of!(dyn Mover, mover)
}

fn tracked() -> World<Terms> {
    world_of!(dyn TrackedMover, |entity| {
        let (position, velocity) = mover(entity);
        (TrackedPosition(position.0), velocity)
    })
}

fn wrappers() -> World<Terms> {
    world_of!(dyn Wrapper, wrapper)
}

fn drifters(with_velocity: bool) -> World<Terms> {
    world_of!(dyn Drifter, |entity| {
        let (position, velocity) = mover(entity);
        (position, with_velocity.then_some(velocity))
    })
}

fn total(world: &mut World<Terms>) -> u64 {
    world.resources().total.0.into()
}

pub fn with(term: Term) -> Case {
    match term {
        Term::Mut => case!("Mut<T>", movers(), AdvanceByMut, digest!(Position)),
        Term::TrackedMut => case!("Mut<T>", tracked(), TrackByMut, digest!(TrackedPosition)),
        Term::View => case!("View", wrappers(), TallyByView, total),
        Term::FullOption | Term::EmptyOption => {
            let world = drifters(term == Term::FullOption);
            case!("Option<&T>", world, AdvanceOrFall, digest!(Position))
        }
    }
}

pub fn without(term: Term) -> Case {
    match term {
        Term::Mut | Term::FullOption => case!("&mut T, &T", movers(), Advance, digest!(Position)),
        Term::TrackedMut => case!("&mut T, &T", tracked(), Track, digest!(TrackedPosition)),
        Term::View => case!("&T, &T", wrappers(), Tally, total),
        Term::EmptyOption => case!("&mut T", movers(), Fall, digest!(Position)),
    }
}
