//! Changing state on bevy_ecs, with the states in either storage, and inserted singly or in batches.

use bevy_ecs::prelude::*;
use workloads::Case;
use workloads::switch::{self, Shifts};

use crate::components::*;

trait State: Component {
    fn new(value: u32) -> Self;
    fn value(&self) -> u32;
}

macro_rules! states {
    ($storage:tt, $($name:ident),*) => {$(
        #[derive(Component)]
        #[component(storage = $storage)]
        struct $name(u32);

        impl State for $name {
            fn new(value: u32) -> Self {
                Self(value)
            }

            fn value(&self) -> u32 {
                self.0
            }
        }
    )*};
}
states!("Table", TableWorking, TableResting);
states!("SparseSet", SparseWorking, SparseResting);

pub fn cases() -> Vec<Case> {
    vec![
        case::<TableWorking, TableResting, false>("table storage, remove, insert"),
        case::<TableWorking, TableResting, true>("table storage, remove, insert_batch"),
        case::<SparseWorking, SparseResting, false>("sparse set, remove, insert"),
        case::<SparseWorking, SparseResting, true>("sparse set, remove, insert_batch"),
    ]
}

fn case<Working: State, Resting: State, const BATCHES: bool>(api: &'static str) -> Case {
    let mut world = World::new();
    let mut shifts = Shifts::new(|entity| match switch::starts_working(entity) {
        true => world.spawn((unit(entity), Working::new(0))).id(),
        false => world.spawn((unit(entity), Resting::new(0))).id(),
    });
    let run = move |world: &mut World| {
        change::<Working, Resting, BATCHES>(world, &shifts.working, shifts.turn);
        change::<Resting, Working, BATCHES>(world, &shifts.resting, shifts.turn);
        shifts.changed_over();
        // As an `App` does after each frame. Without it the log of removals grows for ever.
        world.clear_trackers();
    };
    Case::steady(api, world, run, |world| {
        switch::checksum(holders::<Working>(world), holders::<Resting>(world))
    })
}

fn change<Old: State, New: State, const BATCHES: bool>(
    world: &mut World,
    entities: &[Entity],
    value: u32,
) {
    for &entity in entities {
        let mut entity = world.entity_mut(entity);
        entity.remove::<Old>();
        if !BATCHES {
            entity.insert(New::new(value));
        }
    }
    if BATCHES {
        world.insert_batch(entities.iter().map(|&entity| (entity, New::new(value))));
    }
}

fn holders<S: State>(world: &mut World) -> Vec<(u32, u32)> {
    let mut holders = world.query::<(&Health, &S)>();
    let holders = holders.iter(world);
    Vec::from_iter(holders.map(|(number, state)| (number.0, state.value())))
}
