//! A component is `indexed` and a `relation`

use ecs_runtime::prelude::*;

#[derive(Component)]
#[component(indexed, relation)]
struct Chases(Entity);

fn main() {}
