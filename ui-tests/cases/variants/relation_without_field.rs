//! A relation has no field

use ecs_runtime::prelude::*;

#[derive(Component)]
#[component(relation)]
struct Chases;

fn main() {}
