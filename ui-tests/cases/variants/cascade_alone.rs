//! `cascade` is outside `relation(..)`

use ecs_runtime::prelude::*;

#[derive(Component)]
#[component(relation, cascade)]
struct Chases(Entity);

fn main() {}
