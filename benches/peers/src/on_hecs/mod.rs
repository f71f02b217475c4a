//! hecs: prepared queries, views and column batches.

mod churn;
mod mixed;

use hecs::{Bundle, ColumnBatchType, Component, PreparedQuery, World};
use rayon::prelude::*;
use workloads::data::{self, Bits, MANY_ROWS, MILLION, ROWS, SCATTERED_ROWS, SURVIVORS};
use workloads::switch::{self, Shifts};
use workloads::{Case, Workload};

use crate::components::*;

const PREPARED: &str = "PreparedQuery, for_each";
const PREPARED_FOR: &str = "PreparedQuery, for";

/// Runs a body on each row, by `for_each` or by `for` as the caller's const `FOR_EACH` says. Which
/// is faster depends on the build.
macro_rules! each {
    ($rows:expr, |$row:pat_param| $body:block) => {
        if FOR_EACH {
            $rows.for_each(|$row| $body);
        } else {
            for $row in $rows $body
        }
    };
}
use each;

pub fn cases(workload: Workload) -> Vec<Case> {
    match workload {
        Workload::Mixed(entities) => mixed::cases(entities),
        Workload::Churn => churn::cases(),
        Workload::Damage => vec![damage()],
        Workload::Move(rows) => vec![advance(world_of(rows, mover))],
        Workload::Memory => vec![advance(world_of(MILLION, mover))],
        Workload::Wrap => vec![wrap()],
        Workload::Fragments(rows) => vec![fragments(rows)],
        Workload::FragmentsByFor(rows) => vec![fragments_by_for(rows)],
        Workload::Spawn => vec![spawn()],
        Workload::SpawnBatch => vec![spawn_batch()],
        Workload::Despawn => vec![despawn()],
        Workload::Toggle => vec![toggle()],
        Workload::Get => vec![get()],
        Workload::Systems => vec![], // hecs has no scheduler
        Workload::Heavy(threads) => vec![heavy(threads)],
        Workload::Join(presence) => {
            let mut world = World::new();
            for entity in 0..MANY_ROWS {
                match presence.includes(entity) {
                    true => world.spawn(mover(entity)),
                    false => world.spawn((mover(entity).0,)),
                };
            }
            vec![advance(world)]
        }
        Workload::Term(_) | Workload::Packed(_) => vec![], // we race ourselves
        Workload::Scattered(percent) => vec![scattered(percent)],
        Workload::Switch | Workload::PackedSwitch => vec![switch()],
        Workload::Tree(_) => vec![], // hecs has no relations
    }
}

fn world_of<B: Bundle + 'static>(rows: u32, make: impl Fn(u32) -> B) -> World {
    let mut world = World::new();
    world.spawn_batch((0..rows).map(make));
    world
}

fn digest<C: Component, V: Bits>(world: &mut World, value: fn(&C) -> V) -> u64 {
    data::checksum(world.query_mut::<&C>().into_iter().map(value))
}

fn positions(world: &mut World) -> u64 {
    digest(world, |position: &Position| position.0)
}

fn advance(world: World) -> Case {
    let mut query = PreparedQuery::<(&mut Position, &Velocity)>::new();
    let run = move |world: &mut World| {
        let delta = data::delta();
        let rows = query.query_mut(world);
        rows.for_each(|(position, velocity)| data::advance(&mut position.0, &velocity.0, delta));
    };
    Case::steady(PREPARED, world, run, positions)
}

fn wrap() -> Case {
    let mut query = PreparedQuery::<(&mut Point, &Heading)>::new();
    let run = move |world: &mut World| {
        let delta = data::delta();
        let rows = query.query_mut(world);
        rows.for_each(|(point, heading)| data::advance_and_wrap(&mut point.0, &heading.0, delta));
    };
    Case::steady(PREPARED, world_of(ROWS, wrapper), run, |world| {
        digest(world, |point: &Point| point.0)
    })
}

fn scattered(percent: u32) -> Case {
    let mut world = World::new();
    for entity in 0..SCATTERED_ROWS {
        match data::is_among(percent, entity) {
            true => world.spawn(wrapper(entity)),
            false => world.spawn((wrapper(entity).0,)),
        };
    }
    let mut query = PreparedQuery::<(&mut Point, &Heading)>::new();
    let run = move |world: &mut World| {
        let delta = data::delta();
        let rows = query.query_mut(world);
        rows.for_each(|(point, heading)| data::glide(&mut point.0, &heading.0, delta));
    };
    Case::steady(PREPARED, world, run, |world| {
        digest(world, |point: &Point| point.0)
    })
}

fn damage() -> Case {
    let mut query = PreparedQuery::<(&mut Vitals, &Blow)>::new();
    let run = move |world: &mut World| {
        let rows = query.query_mut(world);
        rows.for_each(|(vitals, blow)| workloads::mixed::damage(&mut vitals.0, &blow.0));
    };
    Case::steady(PREPARED, world_of(MANY_ROWS, fighter), run, |world| {
        digest(world, |vitals: &Vitals| vitals.0)
    })
}

fn fragmented(rows: u32) -> World {
    let mut world = World::new();
    macro_rules! spawn {
        ($($kind:ident $tag:ident),*) => {
            $(world.spawn_batch((0..rows).map(|row| (Age(row as f32), $tag)));)*
        };
    }
    workloads::with_26_kinds!(spawn);
    world
}

fn ages(world: &mut World) -> u64 {
    digest(world, |age: &Age| age.0)
}

fn fragments(rows: u32) -> Case {
    let mut query = PreparedQuery::<&mut Age>::new();
    let run = move |world: &mut World| query.query_mut(world).for_each(|age| data::age(&mut age.0));
    Case::steady(PREPARED, fragmented(rows), run, ages)
}

fn fragments_by_for(rows: u32) -> Case {
    let mut query = PreparedQuery::<&mut Age>::new();
    let run = move |world: &mut World| {
        for age in query.query_mut(world) {
            data::age(&mut age.0);
        }
    };
    Case::steady(PREPARED_FOR, fragmented(rows), run, ages)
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
    let run = |world: &mut World| {
        let mut columns = ColumnBatchType::new();
        columns.add_bundle::<Body>();
        let batch = columns.into_batch(ROWS);
        macro_rules! fill {
            ($($field:tt),*) => {$({
                let mut column = batch.writer().unwrap();
                for entity in 0..ROWS {
                    assert!(column.push(body(entity).$field).is_ok());
                }
            })*};
        }
        fill!(0, 1, 2, 3);
        world.spawn_column_batch(batch.build().unwrap());
    };
    Case::fresh("spawn_column_batch", World::new, run, positions)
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
                world.despawn(entity).unwrap();
            }
        },
        |(world, _)| positions(world),
    )
}

fn toggle() -> Case {
    let mut world = World::new();
    let handles: Vec<_> = world.spawn_batch((0..ROWS).map(unit)).collect();
    let run = move |sum: &mut u64| {
        for (&entity, n) in handles.iter().zip(0..) {
            world.insert_one(entity, Shield(n)).unwrap();
        }
        let removed = handles
            .iter()
            .map(|&entity| world.remove_one::<Shield>(entity));
        *sum += removed.map(|shield| shield.unwrap().0.bits()).sum::<u64>();
    };
    Case::steady("insert_one, remove_one", 0, run, |sum| *sum)
}

fn switch() -> Case {
    struct Working(u32);
    struct Resting(u32);

    let mut world = World::new();
    let mut shifts = Shifts::new(|entity| {
        let handle = world.spawn(unit(entity));
        match switch::starts_working(entity) {
            true => world.insert_one(handle, Working(0)).unwrap(),
            false => world.insert_one(handle, Resting(0)).unwrap(),
        }
        handle
    });
    let run = move |world: &mut World| {
        for &entity in &shifts.working {
            let state = Resting(shifts.turn);
            world.exchange_one::<Working, _>(entity, state).unwrap();
        }
        for &entity in &shifts.resting {
            let state = Working(shifts.turn);
            world.exchange_one::<Resting, _>(entity, state).unwrap();
        }
        shifts.changed_over();
    };
    Case::steady("exchange_one", world, run, |world| {
        let mut working = world.query::<(&Health, &Working)>();
        let mut resting = world.query::<(&Health, &Resting)>();
        switch::checksum(
            working.iter().map(|(number, state)| (number.0, state.0)),
            resting.iter().map(|(number, state)| (number.0, state.0)),
        )
    })
}

fn get() -> Case {
    let mut world = World::new();
    let handles = data::shuffled(world.spawn_batch((0..MANY_ROWS).map(mover)));
    let run = move |sum: &mut u64| {
        let view = world.view_mut::<&Position>();
        let found = handles.iter().map(|&entity| view.get(entity).unwrap());
        *sum += found.map(|position| position.0.x.bits()).sum::<u64>();
    };
    Case::steady("View::get", 0, run, |sum| *sum)
}

fn heavy(threads: usize) -> Case {
    let pool = crate::thread_pool(threads);
    let grind = |position: &mut Position| data::grind(&mut position.0);
    let run = move |world: &mut World| {
        let batches = world.query_mut::<&mut Position>().into_iter_batched(4096);
        if threads == 1 {
            return batches.for_each(|batch| batch.for_each(grind));
        }
        let batches: Vec<_> = batches.collect();
        pool.install(|| {
            batches
                .into_par_iter()
                .for_each(|batch| batch.for_each(grind))
        });
    };
    Case::steady(
        "batches on rayon",
        world_of(MANY_ROWS, mover),
        run,
        positions,
    )
}
