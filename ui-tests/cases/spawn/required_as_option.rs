//! A required component is given as an `Option`

include!("../space.rs");

fn play(world: &mut World<Space>) {
    world
        .spawner::<dyn Wreck>()
        .spawn((Position(0.0), Some(Scrap(1))));
}

fn main() {}
