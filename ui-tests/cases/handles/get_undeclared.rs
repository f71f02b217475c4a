//! `get` of an undeclared component

include!("../space.rs");

fn play(world: &mut World<Space>, wreck: Entity<dyn Wreck>) {
    _ = world.get::<Hull>(wreck);
}

fn main() {}
