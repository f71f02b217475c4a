//! A resource is neither `Send` nor `Sync`

use ecs_runtime::prelude::*;

#[derive(Resource)]
struct Window(*mut u8);

fn main() {}
