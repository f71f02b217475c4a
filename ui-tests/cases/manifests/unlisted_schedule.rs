//! The host runs a schedule that is not listed

include!("../space.rs");

fn play(world: &mut World<Space>) {
    _ = world.run::<Scoring>();
}

fn main() {}
