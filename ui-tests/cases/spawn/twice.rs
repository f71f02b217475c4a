//! A required component is given twice

include!("../space.rs");

fn play(world: &mut World<Space>) {
    world
        .spawner::<dyn Wreck>()
        .spawn((Position(0.0), Scrap(1), Scrap(2)));
}

fn main() {}
