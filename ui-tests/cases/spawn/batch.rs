//! A batch lacks a required component

include!("../space.rs");

fn play(world: &mut World<Space>) {
    world.spawner::<dyn Wreck>().spawn_batch((0..9).map(Scrap));
}

fn main() {}
