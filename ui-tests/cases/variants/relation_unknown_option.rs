//! An unknown option of a relation

use ecs_runtime::prelude::*;

#[derive(Component)]
#[component(relation(cascades))]
struct Chases(Entity);

fn main() {}
