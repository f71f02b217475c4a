//! A value is no component

include!("../space.rs");

fn play(world: &mut World<Space>) {
    world
        .spawner::<dyn Wreck>()
        .spawn((Position(0.0), Scrap(1), "hulk"));
}

fn main() {}
