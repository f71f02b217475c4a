//! The data demands a component that the binding lacks

include!("../space.rs");

#[system]
fn salvage(_ships: Query<dyn Ship, (&Position, &mut Scrap)>) {}

#[manifest(archetypes(Ship, Wreck), systems(salvage))]
struct Game;

fn main() {}
