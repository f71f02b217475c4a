//! A `#[cfg]` that has no single condition

use ecs_runtime::prelude::*;

#[derive(Default)]
struct Census;

#[system]
impl Census {
    #[cfg(unix, windows)]
    #[phase]
    fn count(&mut self) {}
}

fn main() {}
