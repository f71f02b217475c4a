//! bevy_ecs: cached `QueryState`s, contiguous iteration, and change detection bypassed.

mod churn;
mod mixed;
mod switch;
mod tree;

use bevy_ecs::prelude::*;
use bevy_ecs::schedule::SingleThreadedExecutor;
use bevy_ecs::system::ScheduleSystem;
use bevy_tasks::{ComputeTaskPool, TaskPoolBuilder};
use workloads::data::{self, Bits, MANY_ROWS, MILLION, ROWS, SCATTERED_ROWS, SURVIVORS};
use workloads::{Case, Workload};

use crate::components::*;

const CONTIGUOUS: &str = "contiguous_iter_mut";

#[derive(Component)]
#[component(storage = "SparseSet")]
struct SparseShield(u32);

#[derive(Resource)]
struct Time(f32);

pub fn cases(workload: Workload) -> Vec<Case> {
    match workload {
        Workload::Mixed(entities) => mixed::cases(entities),
        Workload::Churn => churn::cases(),
        Workload::Damage => vec![mixed::damage_alone()],
        Workload::Move(rows) => vec![advance(world_of(rows, mover))],
        Workload::Memory => vec![advance(world_of(MILLION, mover))],
        Workload::Wrap => vec![wrap()],
        Workload::Fragments(rows) => fragments(rows),
        Workload::FragmentsByFor(rows) => vec![fragments_by_for(rows)],
        Workload::Spawn => vec![spawn()],
        Workload::SpawnBatch => vec![spawn_batch()],
        Workload::Despawn => vec![despawn()],
        Workload::Toggle => vec![
            toggle("table storage", Shield, |shield| shield.0),
            toggle("sparse set", SparseShield, |shield| shield.0),
        ],
        Workload::Get => vec![get()],
        Workload::Systems => vec![systems()],
        Workload::Heavy(threads) => vec![heavy(threads)],
        Workload::Join(presence) => {
            let mut world = World::new();
            for entity in 0..MANY_ROWS {
                match presence.includes(entity) {
                    true => world.spawn(mover(entity)),
                    false => world.spawn(mover(entity).0),
                };
            }
            vec![advance(world)]
        }
        Workload::Term(_) | Workload::Packed(_) => vec![], // we race ourselves
        Workload::Scattered(percent) => vec![scattered(percent)],
        Workload::Switch | Workload::PackedSwitch => switch::cases(),
        Workload::Tree(job) => tree::cases(job),
    }
}

fn world_of<B: Bundle<Effect: bevy_ecs::bundle::NoBundleEffect>>(
    rows: u32,
    make: impl Fn(u32) -> B,
) -> World {
    let mut world = World::new();
    world.spawn_batch((0..rows).map(make));
    world
}

/// Runs on the calling thread, as the frames of the other contenders do.
fn schedule<M>(systems: impl IntoScheduleConfigs<ScheduleSystem, M>) -> Schedule {
    let mut schedule = Schedule::default();
    schedule.set_executor(SingleThreadedExecutor::new());
    schedule.add_systems(systems);
    schedule
}

fn digest<C: Component, V: Bits>(world: &mut World, value: fn(&C) -> V) -> u64 {
    data::checksum(world.query::<&C>().iter(world).map(value))
}

fn positions(world: &mut World) -> u64 {
    digest(world, |position: &Position| position.0)
}

fn advance(mut world: World) -> Case {
    let mut query = world.query::<(&mut Position, &Velocity)>();
    let run = move |world: &mut World| {
        let delta = data::delta();
        for (mut positions, velocities) in query.contiguous_iter_mut(world).unwrap() {
            let positions = positions.bypass_change_detection();
            for (position, velocity) in positions.iter_mut().zip(velocities) {
                data::advance(&mut position.0, &velocity.0, delta);
            }
        }
    };
    Case::steady(CONTIGUOUS, world, run, positions)
}

fn wrap() -> Case {
    let mut world = world_of(ROWS, wrapper);
    let mut query = world.query::<(&mut Point, &Heading)>();
    let run = move |world: &mut World| {
        let delta = data::delta();
        for (mut points, headings) in query.contiguous_iter_mut(world).unwrap() {
            for (point, heading) in points.bypass_change_detection().iter_mut().zip(headings) {
                data::advance_and_wrap(&mut point.0, &heading.0, delta);
            }
        }
    };
    Case::steady(CONTIGUOUS, world, run, |world| {
        digest(world, |point: &Point| point.0)
    })
}

fn scattered(percent: u32) -> Case {
    let mut world = World::new();
    for entity in 0..SCATTERED_ROWS {
        match data::is_among(percent, entity) {
            true => world.spawn(wrapper(entity)),
            false => world.spawn(wrapper(entity).0),
        };
    }
    let mut query = world.query::<(&mut Point, &Heading)>();
    let run = move |world: &mut World| {
        let delta = data::delta();
        for (mut points, headings) in query.contiguous_iter_mut(world).unwrap() {
            for (point, heading) in points.bypass_change_detection().iter_mut().zip(headings) {
                data::glide(&mut point.0, &heading.0, delta);
            }
        }
    };
    Case::steady(CONTIGUOUS, world, run, |world| {
        digest(world, |point: &Point| point.0)
    })
}

fn fragmented(rows: u32) -> (World, QueryState<&'static mut Age>) {
    let mut world = World::new();
    macro_rules! spawn {
        ($($kind:ident $tag:ident),*) => {
            $(world.spawn_batch((0..rows).map(|row| (Age(row as f32), $tag)));)*
        };
    }
    workloads::with_26_kinds!(spawn);
    let query = world.query();
    (world, query)
}

fn ages((world, _): &mut (World, QueryState<&mut Age>)) -> u64 {
    digest(world, |age: &Age| age.0)
}

fn fragments(rows: u32) -> Vec<Case> {
    vec![
        Case::steady(
            CONTIGUOUS,
            fragmented(rows),
            |(world, query)| {
                for mut ages in query.contiguous_iter_mut(world).unwrap() {
                    for age in ages.bypass_change_detection() {
                        data::age(&mut age.0);
                    }
                }
            },
            ages,
        ),
        Case::steady(
            "for_each",
            fragmented(rows),
            |(world, query)| {
                let ages = query.iter_mut(world);
                ages.for_each(|mut age| data::age(&mut age.bypass_change_detection().0));
            },
            ages,
        ),
    ]
}

fn fragments_by_for(rows: u32) -> Case {
    Case::steady(
        "for",
        fragmented(rows),
        |(world, query)| {
            for mut age in query.iter_mut(world) {
                data::age(&mut age.bypass_change_detection().0);
            }
        },
        ages,
    )
}

fn spawn() -> Case {
    let run = |world: &mut World| {
        for entity in 0..ROWS {
            world.spawn(body(entity));
        }
    };
    Case::fresh("spawn", World::new, run, positions)
}

fn spawn_batch() -> Case {
    let run = |world: &mut World| drop(world.spawn_batch((0..ROWS).map(body)));
    Case::fresh("spawn_batch", World::new, run, positions)
}

fn despawn() -> Case {
    let make = || {
        let mut world = World::new();
        let doomed = data::doomed(world.spawn_batch((0..ROWS + SURVIVORS).map(body)));
        (world, doomed)
    };
    Case::fresh(
        "despawn",
        make,
        |(world, doomed)| {
            for &entity in &*doomed {
                assert!(world.despawn(entity));
            }
        },
        |(world, _)| positions(world),
    )
}

fn toggle<C: Component>(
    api: &'static str,
    make: impl Fn(u32) -> C + 'static,
    value: impl Fn(C) -> u32 + 'static,
) -> Case {
    let mut world = World::new();
    let handles: Vec<_> = world.spawn_batch((0..ROWS).map(unit)).collect();
    let run = move |(world, sum): &mut (World, u64)| {
        world.insert_batch(
            handles
                .iter()
                .zip(0..)
                .map(|(&entity, n)| (entity, make(n))),
        );
        let removed = handles
            .iter()
            .map(|&entity| world.entity_mut(entity).take::<C>());
        *sum += removed
            .map(|shield| value(shield.unwrap()).bits())
            .sum::<u64>();
    };
    Case::steady(api, (world, 0), run, |(_, sum)| *sum)
}

fn get() -> Case {
    let mut world = World::new();
    let handles = data::shuffled(world.spawn_batch((0..MANY_ROWS).map(mover)));
    let mut query = world.query::<&Position>();
    let run = move |sum: &mut u64| {
        let query = query.query(&world);
        let found = handles.iter().map(|&entity| query.get(entity).unwrap());
        *sum += found.map(|position| position.0.x.bits()).sum::<u64>();
    };
    Case::steady("Query::get", 0, run, |sum| *sum)
}

fn systems() -> Case {
    fn count<const SYSTEM: u32>(mut counters: Query<&mut Counter>) {
        for mut counter in &mut counters {
            data::count(&mut counter.bypass_change_detection().0, SYSTEM);
        }
    }
    let mut schedule = Schedule::default();
    schedule.set_executor(SingleThreadedExecutor::new());
    macro_rules! add {
        ($($name:ident $number:literal),*) => { $(schedule.add_systems(count::<$number>);)* };
    }
    workloads::with_100_systems!(add);
    Case::steady(
        "single-threaded executor",
        world_of(1, Counter),
        move |world| schedule.run(world),
        |world| digest(world, |counter: &Counter| counter.0),
    )
}

fn heavy(threads: usize) -> Case {
    let mut world = world_of(MANY_ROWS, mover);
    let mut query = world.query::<&mut Position>();
    let grind = |mut positions: bevy_ecs::change_detection::ContiguousMut<Position>| {
        for position in positions.bypass_change_detection() {
            data::grind(&mut position.0);
        }
    };
    if threads == 1 {
        let run =
            move |world: &mut World| query.contiguous_iter_mut(world).unwrap().for_each(grind);
        return Case::steady(CONTIGUOUS, world, run, positions);
    }
    ComputeTaskPool::get_or_init(|| TaskPoolBuilder::new().num_threads(threads).build());
    let run = move |world: &mut World| {
        query
            .contiguous_par_iter_mut(world)
            .unwrap()
            .for_each(grind)
    };
    Case::steady("contiguous_par_iter_mut", world, run, positions)
}
