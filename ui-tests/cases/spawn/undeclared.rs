//! A component is not declared

include!("../space.rs");

fn play(world: &mut World<Space>) {
    world
        .spawner::<dyn Wreck>()
        .spawn((Position(0.0), Scrap(1), Frozen));
}

fn main() {}
