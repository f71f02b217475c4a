//! gecs: a world generated for each workload. It has no optionals, scheduler or threads.

use workloads::data::{self, MANY_ROWS, MILLION, ROWS, SURVIVORS};
use workloads::{Case, Workload};

use crate::components::*;

const ITER: &str = "ecs_iter!";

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
        Workload::Move(rows) => movers::advance(rows, 0, |_| true),
        Workload::Memory => movers::advance(MILLION, 0, |_| true),
        // Two fixed archetypes stand in for one with an optional.
        Workload::Join(presence) => movers::advance(MANY_ROWS, MANY_ROWS, |n| presence.includes(n)),
        Workload::Get => movers::get(),
        Workload::Wrap => wrappers::wrap(),
        Workload::Damage => fighters::damage(),
        Workload::Fragments(rows) => fragments::age(rows),
        Workload::Spawn => bodies::spawn(),
        Workload::SpawnBatch => bodies::spawn_batch(),
        Workload::Despawn => bodies::despawn(),
        Workload::FragmentsByFor(_) | Workload::Toggle | Workload::Systems | Workload::Heavy(_) => {
            return vec![];
        }
    }]
}

mod movers {
    use gecs::prelude::*;
    use workloads::data::Bits;

    use super::*;

    ecs_world! {
        ecs_archetype!(Mover, dyn, Position, Velocity);
        ecs_archetype!(Still, dyn, Position);
    }

    pub fn advance(rows: u32, still: u32, moves: impl Fn(u32) -> bool) -> Case {
        let mut world = EcsWorld::with_capacity(rows as usize, still as usize);
        for entity in 0..rows {
            if moves(entity) {
                world.create::<Mover>(mover(entity));
            } else {
                world.create::<Still>((mover(entity).0,));
            }
        }
        let run = |world: &mut EcsWorld| {
            let delta = data::delta();
            ecs_iter!(world, |position: &mut Position, velocity: &Velocity| {
                data::advance(&mut position.0, &velocity.0, delta);
            });
        };
        Case::steady(ITER, world, run, |world| {
            let mut values = Vec::new();
            ecs_iter!(world, |position: &Position| values.push(position.0));
            data::checksum(values)
        })
    }

    pub fn get() -> Case {
        let mut world = EcsWorld::default();
        let handles = data::shuffled((0..MANY_ROWS).map(|n| world.create::<Mover>(mover(n))));
        let run = move |sum: &mut u64| {
            let found = handles.iter().map(|&entity| {
                ecs_find!(world, entity, |position: &Position| -> f32 { position.0.x })
            });
            *sum += found.map(|x| x.unwrap().bits()).sum::<u64>();
        };
        Case::steady("ecs_find!", 0, run, |sum| *sum)
    }
}

mod wrappers {
    use gecs::prelude::*;

    use super::*;

    ecs_world! {
        ecs_archetype!(Wrapper, dyn, Point, Heading);
    }

    pub fn wrap() -> Case {
        let mut world = EcsWorld::default();
        for entity in 0..ROWS {
            world.create::<Wrapper>(wrapper(entity));
        }
        let run = |world: &mut EcsWorld| {
            let delta = data::delta();
            ecs_iter!(world, |point: &mut Point, heading: &Heading| {
                data::advance_and_wrap(&mut point.0, &heading.0, delta);
            });
        };
        Case::steady(ITER, world, run, |world| {
            data::checksum(
                world
                    .wrapper
                    .get_slice::<Point>()
                    .iter()
                    .map(|point| point.0),
            )
        })
    }
}

mod fighters {
    use gecs::prelude::*;

    use super::*;

    ecs_world! {
        ecs_archetype!(Fighter, dyn, Vitals, Blow);
    }

    pub fn damage() -> Case {
        let mut world = EcsWorld::default();
        for entity in 0..MANY_ROWS {
            world.create::<Fighter>(fighter(entity));
        }
        let run = |world: &mut EcsWorld| {
            ecs_iter!(world, |vitals: &mut Vitals, blow: &Blow| {
                workloads::mixed::damage(&mut vitals.0, &blow.0);
            });
        };
        Case::steady(ITER, world, run, |world| {
            let vitals = world.fighter.get_slice::<Vitals>();
            data::checksum(vitals.iter().map(|vitals| vitals.0))
        })
    }
}

#[allow(
    clippy::too_many_arguments,
    reason = "gecs generates one for each archetype"
)]
mod fragments {
    use gecs::prelude::*;

    use super::*;

    macro_rules! world {
        ($($kind:ident $tag:ident),*) => {
            ecs_world! { $(ecs_archetype!($kind, dyn, Age, $tag);)* }

            fn fragmented(rows: u32) -> EcsWorld {
                let mut world = EcsWorld::default();
                $(for row in 0..rows {
                    world.create::<$kind>((Age(row as f32), $tag));
                })*
                world
            }
        };
    }
    workloads::with_26_kinds!(world);

    pub fn age(rows: u32) -> Case {
        let run = |world: &mut EcsWorld| {
            ecs_iter!(world, |age: &mut Age| data::age(&mut age.0));
        };
        Case::steady(ITER, fragmented(rows), run, |world| {
            let mut values = Vec::new();
            ecs_iter!(world, |age: &Age| values.push(age.0));
            data::checksum(values)
        })
    }
}

mod bodies {
    use gecs::prelude::*;

    use super::*;

    ecs_world! {
        ecs_archetype!(Solid, dyn, Position, Velocity, Rotation, Health);
    }

    fn positions(world: &mut EcsWorld) -> u64 {
        let positions = world.solid.get_slice::<Position>();
        data::checksum(positions.iter().map(|position| position.0))
    }

    fn fill(world: &mut EcsWorld) {
        for entity in 0..ROWS {
            world.create::<Solid>(body(entity));
        }
    }

    pub fn spawn() -> Case {
        Case::fresh("create", EcsWorld::default, fill, positions)
    }

    pub fn spawn_batch() -> Case {
        let run = |world: &mut EcsWorld| {
            *world = EcsWorld::with_capacity(ROWS as usize);
            fill(world);
        };
        Case::fresh("with_capacity, create", EcsWorld::default, run, positions)
    }

    pub fn despawn() -> Case {
        let make = || {
            let mut world = EcsWorld::with_capacity((ROWS + SURVIVORS) as usize);
            let handles = (0..ROWS + SURVIVORS).map(|n| world.create::<Solid>(body(n)));
            let doomed = data::doomed(handles);
            (world, doomed)
        };
        Case::fresh(
            "destroy",
            make,
            |(world, doomed)| {
                for &entity in &*doomed {
                    assert!(world.destroy(entity).is_some());
                }
            },
            |(world, _)| positions(world),
        )
    }
}
