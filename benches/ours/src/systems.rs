//! A hundred systems with next to nothing to do.

use ecs_runtime::prelude::*;
use workloads::{Case, data};

use crate::{case, digest};

#[derive(Component)]
pub struct Counter(u32);

#[archetype]
pub trait Counted {
    fn counter(&self) -> &Counter;
}

macro_rules! systems {
    ($($name:ident $number:literal),*) => {
        $(
            #[system]
            fn $name(mut counters: Query<dyn Counted, &mut Counter>) {
                for counter in &mut counters {
                    data::count(&mut counter.0, $number);
                }
            }
        )*

        #[manifest(archetypes(Counted), systems($($name),*))]
        struct Busy {}
    };
}
workloads::with_100_systems!(systems);

pub fn tick() -> Case {
    let mut world = World::new(Busy {});
    world.spawner::<dyn Counted>().spawn(Counter(0));
    case!("tick", world, digest!(Counter))
}
