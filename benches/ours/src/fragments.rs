//! One component spread over 26 archetypes.

use ecs_runtime::prelude::*;
use workloads::{Case, data};

use crate::{case, digest};

#[derive(Component)]
pub struct Age(f32);

#[archetype(abstract)]
pub trait Aging {
    fn age(&self) -> &Age;
}

#[system]
fn age_for_each(mut ages: Query<dyn Aging, &mut Age>) {
    ages.for_each(|age| data::age(&mut age.0));
}

#[each(dyn Aging)]
fn age_each(age: &mut Age) {
    data::age(&mut age.0);
}

#[system]
fn age_for(mut ages: Query<dyn Aging, &mut Age>) {
    for age in &mut ages {
        data::age(&mut age.0);
    }
}

#[schedule(age_each)]
struct ByEach;

#[schedule(age_for)]
struct ByFor;

macro_rules! kinds {
    ($($kind:ident $tag:ident),*) => {
        $(
            #[derive(Component)]
            pub struct $tag;

            #[archetype]
            pub trait $kind: Aging {
                fn tag(&self) -> &$tag;
            }
        )*

        #[manifest(archetypes($($kind),*), systems(age_for_each), schedules(ByEach, ByFor))]
        struct Fragments {}

        fn fragmented(rows: u32) -> World<Fragments> {
            let mut world = World::new(Fragments {});
            $(world.spawner::<dyn $kind>().spawn_batch((0..rows).map(|row| (Age(row as f32), $tag)));)*
            world
        }
    };
}
workloads::with_26_kinds!(kinds);

pub fn fastest(rows: u32) -> Vec<Case> {
    vec![
        case!("for_each", fragmented(rows), digest!(Age)),
        case!("#[each]", fragmented(rows), ByEach, digest!(Age)),
    ]
}

pub fn by_for(rows: u32) -> Case {
    case!("for", fragmented(rows), ByFor, digest!(Age))
}
