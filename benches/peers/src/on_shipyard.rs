//! shipyard: views borrowed once for each run, and bulk spawning.

use rayon::prelude::*;
use shipyard::{
    AddComponent, Component, EntitiesViewMut, Get, IntoIter, Remove, View, ViewMut, World,
};
use workloads::data::{self, Bits, MANY_ROWS, MILLION, ROWS, SURVIVORS};
use workloads::{Case, Workload};

use crate::components::*;

const VIEWS: &str = "views, for_each";

pub fn cases(workload: Workload) -> Vec<Case> {
    vec![match workload {
        // These are races among fewer contenders.
        Workload::Mixed(_)
        | Workload::Churn
        | Workload::Term(_)
        | Workload::Scattered(_)
        | Workload::Packed(_)
        | Workload::Switch
        | Workload::PackedSwitch
        | Workload::Tree(_) => return vec![],
        Workload::Move(rows) => advance(movers(rows)),
        Workload::Memory => advance(movers(MILLION)),
        Workload::Wrap => wrap(),
        Workload::Damage => damage(),
        Workload::Fragments(rows) => fragments(rows),
        Workload::FragmentsByFor(rows) => fragments_by_for(rows),
        Workload::Spawn => spawn(),
        Workload::SpawnBatch => spawn_batch(),
        Workload::Despawn => despawn(),
        Workload::Toggle => toggle(),
        Workload::Get => get(),
        Workload::Systems => systems(),
        Workload::Heavy(threads) => heavy(threads),
        Workload::Join(presence) => {
            let mut world = World::new();
            for entity in 0..MANY_ROWS {
                match presence.includes(entity) {
                    true => world.add_entity(mover(entity)),
                    false => world.add_entity((mover(entity).0,)),
                };
            }
            advance(world)
        }
    }]
}

fn movers(rows: u32) -> World {
    let mut world = World::new();
    world.bulk_add_entity((0..rows).map(mover));
    world
}

fn digest<C: Component, V: Bits>(world: &World, value: fn(&C) -> V) -> u64 {
    data::checksum(world.borrow::<View<C>>().unwrap().iter().map(value))
}

fn positions(world: &mut World) -> u64 {
    digest(world, |position: &Position| position.0)
}

fn advance(world: World) -> Case {
    let run = |world: &mut World| {
        let delta = data::delta();
        world.run(
            |mut positions: ViewMut<Position>, velocities: View<Velocity>| {
                (&mut positions, &velocities)
                    .iter()
                    .for_each(|(position, velocity)| {
                        data::advance(&mut position.0, &velocity.0, delta);
                    });
            },
        );
    };
    Case::steady(VIEWS, world, run, positions)
}

fn wrap() -> Case {
    let mut world = World::new();
    world.bulk_add_entity((0..ROWS).map(wrapper));
    let run = |world: &mut World| {
        let delta = data::delta();
        world.run(|mut points: ViewMut<Point>, headings: View<Heading>| {
            (&mut points, &headings)
                .iter()
                .for_each(|(point, heading)| {
                    data::advance_and_wrap(&mut point.0, &heading.0, delta);
                });
        });
    };
    Case::steady(VIEWS, world, run, |world| {
        digest(world, |point: &Point| point.0)
    })
}

fn damage() -> Case {
    let mut world = World::new();
    world.bulk_add_entity((0..MANY_ROWS).map(fighter));
    let run = |world: &mut World| {
        world.run(|mut vitals: ViewMut<Vitals>, blows: View<Blow>| {
            let rows = (&mut vitals, &blows).iter();
            rows.for_each(|(vitals, blow)| workloads::mixed::damage(&mut vitals.0, &blow.0));
        });
    };
    Case::steady(VIEWS, world, run, |world| {
        digest(world, |vitals: &Vitals| vitals.0)
    })
}

fn fragmented(rows: u32) -> World {
    let mut world = World::new();
    macro_rules! spawn {
        ($($kind:ident $tag:ident),*) => {
            $(world.bulk_add_entity((0..rows).map(|row| (Age(row as f32), $tag)));)*
        };
    }
    workloads::with_26_kinds!(spawn);
    world
}

fn ages(world: &mut World) -> u64 {
    digest(world, |age: &Age| age.0)
}

fn fragments(rows: u32) -> Case {
    let run = |world: &mut World| {
        world
            .run(|mut ages: ViewMut<Age>| (&mut ages).iter().for_each(|age| data::age(&mut age.0)));
    };
    Case::steady(VIEWS, fragmented(rows), run, ages)
}

fn fragments_by_for(rows: u32) -> Case {
    let run = |world: &mut World| {
        world.run(|mut ages: ViewMut<Age>| {
            for age in (&mut ages).iter() {
                data::age(&mut age.0);
            }
        });
    };
    Case::steady("views, for", fragmented(rows), run, ages)
}

fn spawn() -> Case {
    type Columns<'a> = (
        ViewMut<'a, Position>,
        ViewMut<'a, Velocity>,
        ViewMut<'a, Rotation>,
        ViewMut<'a, Health>,
    );
    let run = |world: &mut World| {
        let (mut entities, mut all) = world.borrow::<(EntitiesViewMut, Columns)>().unwrap();
        for entity in 0..ROWS {
            entities.add_entity(
                (&mut all.0, &mut all.1, &mut all.2, &mut all.3),
                body(entity),
            );
        }
    };
    Case::fresh("views, add_entity", World::new, run, positions)
}

fn spawn_batch() -> Case {
    let run = |world: &mut World| {
        world.bulk_add_entity((0..ROWS).map(body));
    };
    Case::fresh("bulk_add_entity", World::new, run, positions)
}

fn despawn() -> Case {
    let make = || {
        let mut world = World::new();
        let doomed = data::doomed(world.bulk_add_entity((0..ROWS + SURVIVORS).map(body)));
        (world, doomed)
    };
    Case::fresh(
        "delete_entity",
        make,
        |(world, doomed)| {
            for &entity in &*doomed {
                assert!(world.delete_entity(entity));
            }
        },
        |(world, _)| positions(world),
    )
}

fn toggle() -> Case {
    let mut world = World::new();
    let handles: Vec<_> = world.bulk_add_entity((0..ROWS).map(unit)).collect();
    let run = move |sum: &mut u64| {
        let mut shields = world.borrow::<ViewMut<Shield>>().unwrap();
        for (&entity, n) in handles.iter().zip(0..) {
            shields.add_component_unchecked(entity, Shield(n));
        }
        let removed = handles.iter().map(|&entity| shields.remove(entity));
        *sum += removed.map(|shield| shield.unwrap().0.bits()).sum::<u64>();
    };
    Case::steady("views, add_component_unchecked", 0, run, |sum| *sum)
}

fn get() -> Case {
    let mut world = World::new();
    let handles = data::shuffled(world.bulk_add_entity((0..MANY_ROWS).map(mover)));
    let run = move |sum: &mut u64| {
        let view = world.borrow::<View<Position>>().unwrap();
        let found = handles.iter().map(|&entity| view.get(entity).unwrap());
        *sum += found.map(|position| position.0.x.bits()).sum::<u64>();
    };
    Case::steady("View::get", 0, run, |sum| *sum)
}

fn systems() -> Case {
    fn count<const SYSTEM: u32>(mut counters: ViewMut<Counter>) {
        for counter in (&mut counters).iter() {
            data::count(&mut counter.0, SYSTEM);
        }
    }
    let mut world = World::new();
    world.add_entity((Counter(0),));
    let mut workload = shipyard::Workload::new("tick");
    macro_rules! add {
        ($($name:ident $number:literal),*) => { $(workload = workload.with_system(count::<$number>);)* };
    }
    workloads::with_100_systems!(add);
    let (workload, _) = workload.build().unwrap();
    Case::steady(
        "ScheduledWorkload",
        world,
        move |world| workload.run_with_world(world).unwrap(),
        |world| digest(world, |counter: &Counter| counter.0),
    )
}

fn heavy(threads: usize) -> Case {
    let pool = crate::thread_pool(threads);
    let grind = |position: &mut Position| data::grind(&mut position.0);
    let run = move |world: &mut World| {
        let mut view = world.borrow::<ViewMut<Position>>().unwrap();
        match threads {
            1 => (&mut view).iter().for_each(grind),
            _ => pool.install(|| (&mut view).par_iter().for_each(grind)),
        }
    };
    Case::steady("views, par_iter", movers(MANY_ROWS), run, positions)
}
