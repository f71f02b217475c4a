//! A packed manifest

use ecs_runtime::prelude::*;

#[derive(Resource)]
struct Seed(u128);

#[manifest]
#[repr(C, r#packed)]
struct Space {
    seed: Seed,
}

fn main() {}
