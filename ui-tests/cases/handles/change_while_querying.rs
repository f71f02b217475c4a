//! A structural change while a query borrows the world

include!("../space.rs");

fn play(world: &mut World<Space>) {
    for wreck in world.query::<dyn Wreck, Entity>() {
        _ = world.despawn(wreck);
    }
}

fn main() {}
