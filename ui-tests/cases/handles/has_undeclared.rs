//! `has` of an undeclared component

include!("../space.rs");

fn play(world: &mut World<Space>, wreck: Entity<dyn Wreck>) {
    _ = world.has::<Frozen>(wreck);
}

fn main() {}
