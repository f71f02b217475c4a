//! A light body on the rows that have an optional.

use ecs_runtime::prelude::*;
use workloads::Case;
use workloads::data::{self, SCATTERED_ROWS};

use crate::components::*;
use crate::{case, digest};

/// A case whose one archetype has a point and an optional heading, with these attributes.
macro_rules! optional_heading {
    ($api:expr, $percent:expr $(, #[$attribute:ident])?) => {{
        #[archetype]
        pub trait Glider {
            fn point(&self) -> &Point;
            $(#[$attribute])?
            fn heading(&self) -> Option<&Heading>;
        }

        #[each(dyn Glider)]
        fn glide(point: &mut Point, heading: &Heading, time: Res<Time>) {
            data::glide(&mut point.0, &heading.0, time.delta);
        }

        #[manifest(archetypes(Glider), systems(glide))]
        struct Gliders {
            time: Time,
        }

        let mut world = World::new(Gliders { time: time() });
        let rows = (0..SCATTERED_ROWS).map(|entity| {
            let (point, heading) = wrapper(entity);
            (point, data::is_among($percent, entity).then_some(heading))
        });
        world.spawner::<dyn Glider>().spawn_batch(rows);
        case!($api, world, digest!(Point))
    }};
}

pub fn unpacked(percent: u32) -> Case {
    optional_heading!("#[each]", percent)
}

pub fn packed(percent: u32) -> Case {
    optional_heading!("#[packed]", percent, #[packed])
}

/// The same rows as an archetype that requires the heading, beside one that lacks it.
pub fn in_own_table(percent: u32) -> Case {
    #[archetype]
    pub trait Marker {
        fn point(&self) -> &Point;
    }

    #[each(dyn Wrapper)]
    fn glide(point: &mut Point, heading: &Heading, time: Res<Time>) {
        data::glide(&mut point.0, &heading.0, time.delta);
    }

    #[manifest(archetypes(Wrapper, Marker), systems(glide))]
    struct Apart {
        time: Time,
    }

    let mut world = World::new(Apart { time: time() });
    let (moving, still): (Vec<_>, Vec<_>) =
        (0..SCATTERED_ROWS).partition(|&entity| data::is_among(percent, entity));
    let moving = moving.into_iter().map(wrapper);
    let still = still.into_iter().map(|entity| wrapper(entity).0);
    world.spawner::<dyn Wrapper>().spawn_batch(moving);
    world.spawner::<dyn Marker>().spawn_batch(still);
    case!("a dense table", world, digest!(Point))
}
