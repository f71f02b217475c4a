//! An indexed component lacks `Clone`, `Eq` or `Hash`

use ecs_runtime::prelude::*;

#[derive(Component)]
#[component(indexed)]
struct Team(u8);

fn main() {}
