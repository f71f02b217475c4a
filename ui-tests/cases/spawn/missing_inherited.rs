//! An inherited component is missing

include!("../space.rs");

fn play(world: &mut World<Space>) {
    world.spawner::<dyn Wreck>().spawn(Scrap(1));
}

fn main() {}
