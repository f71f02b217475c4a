//! `remove` of a required component

include!("../space.rs");

fn play(world: &mut World<Space>, ship: Entity<dyn Ship>) {
    _ = world.remove::<Hull>(ship);
}

fn main() {}
