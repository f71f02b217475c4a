//! Costly rows, split across threads.

use ecs_runtime::prelude::*;
use workloads::Case;
use workloads::data::{self, MANY_ROWS};

use crate::components::*;
use crate::{case, digest};

#[each(dyn Mover, partitioned)]
fn churn_each(position: &mut Position) {
    data::grind(&mut position.0);
}

#[manifest(archetypes(Mover), systems(churn_each))]
struct Heavy {}

pub fn grind(threads: usize) -> Case {
    let mut world = World::new(Heavy {});
    world.set_threads(threads);
    world
        .spawner::<dyn Mover>()
        .spawn_batch((0..MANY_ROWS).map(mover));
    case!("#[each(partitioned)]", world, digest!(Position))
}
