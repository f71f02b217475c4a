//! Two members are packed

use ecs_runtime::prelude::*;

#[derive(Component)]
struct Velocity(f32);
#[derive(Component)]
struct Shield(u32);

#[archetype(abstract)]
trait Mover {
    #[packed]
    fn velocity(&self) -> Option<&Velocity>;
}

#[archetype]
trait Ship: Mover {
    #[packed]
    fn shield(&self) -> Option<&Shield>;
}

fn main() {}
