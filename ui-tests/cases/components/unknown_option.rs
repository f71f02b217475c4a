//! An unknown option

use ecs_runtime::prelude::*;

#[derive(Component)]
#[component(traked)]
struct Crew(u32);

fn main() {}
