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

        #[manifest(archetypes($($kind),*), systems(age_each), schedules(ByFor))]
        struct Fragments {}

        fn fragmented(rows: u32) -> World<Fragments> {
            let mut world = World::new(Fragments {});
            $(world.spawner::<dyn $kind>().spawn_batch((0..rows).map(|row| (Age(row as f32), $tag)));)*
            world
        }
    };
}
workloads::with_26_kinds!(kinds);

/// The peers run a query with no schedule around it, and so does the first case.
pub fn fastest(rows: u32) -> Vec<Case> {
    let for_each = |world: &mut World<Fragments>| {
        let mut ages = world.query_mut::<dyn Aging, &mut Age>();
        ages.for_each(|age| data::age(&mut age.0));
    };
    vec![
        Case::steady("for_each", fragmented(rows), for_each, digest!(Age)),
        case!("#[each]", fragmented(rows), digest!(Age)),
    ]
}

pub fn by_for(rows: u32) -> Case {
    case!("for", fragmented(rows), ByFor, digest!(Age))
}
