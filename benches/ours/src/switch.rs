//! Changing the state of every entity, on the host.

use ecs_runtime::prelude::*;
use workloads::Case;
use workloads::switch::{self, Shifts};

use crate::structure::{Health, Unit, unit};

#[derive(Component)]
pub struct Working(u32);

#[derive(Component)]
pub struct Resting(u32);

/// A case whose one archetype has the two states, the first with these attributes.
macro_rules! two_states {
    ($(#[$attribute:ident])?) => {{
        #[archetype]
        pub trait Worker: Unit {
            #[one_of(shift)]
            $(#[$attribute])?
            fn working(&self) -> Option<&Working>;
            #[one_of(shift)]
            fn resting(&self) -> Option<&Resting>;
        }

        #[manifest(archetypes(Worker), systems())]
        struct Workers {}

        let mut world = World::new(Workers {});
        let mut workers = world.spawner::<dyn Worker>();
        let mut shifts = Shifts::new(|entity| match switch::starts_working(entity) {
            true => workers.spawn((unit(entity), Working(0))),
            false => workers.spawn((unit(entity), Resting(0))),
        });
        let run = move |world: &mut World<Workers>| {
            for &entity in &shifts.working {
                world.insert(entity, Resting(shifts.turn)).unwrap();
            }
            for &entity in &shifts.resting {
                world.insert(entity, Working(shifts.turn)).unwrap();
            }
            shifts.changed_over();
        };
        Case::steady("insert", world, run, |world| {
            let working = world.query::<dyn Worker, (&Health, &Working)>();
            let resting = world.query::<dyn Worker, (&Health, &Resting)>();
            switch::checksum(
                working.iter().map(|(number, state)| (number.0, state.0)),
                resting.iter().map(|(number, state)| (number.0, state.0)),
            )
        })
    }};
}

pub fn unpacked() -> Case {
    two_states!()
}

pub fn packed() -> Case {
    two_states!(#[packed])
}
