//! A component is not `Sync`

use ecs_runtime::prelude::*;

#[derive(Component)]
struct Crew(std::cell::Cell<u32>);

fn main() {}
