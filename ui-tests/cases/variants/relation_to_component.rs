//! A relation's handle is of no archetype

use ecs_runtime::prelude::*;

#[derive(Component)]
#[component(relation)]
struct Chases(Entity<u32>);

fn main() {}
