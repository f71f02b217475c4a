//! A write through `query`

include!("../space.rs");

fn play(world: &mut World<Space>) {
    _ = world.query::<dyn Wreck, &mut Scrap>();
}

fn main() {}
