//! A plain function is among the steps

include!("../space.rs");

fn advance(_ships: Query<dyn Ship>) {}

#[manifest(archetypes(Ship, Wreck), systems(advance))]
struct Game;

fn main() {}
