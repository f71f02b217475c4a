//! The archetype is abstract, on the host

include!("../space.rs");

fn play(world: &mut World<Space>) {
    world.spawner::<dyn Placed>().spawn(Position(0.0));
}

fn main() {}
