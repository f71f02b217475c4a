//! The archetype is abstract, in a system

include!("../space.rs");

#[system]
fn place(_placed: Spawner<dyn Placed>) {}

#[manifest(archetypes(Ship, Wreck), systems(place))]
struct Game;

fn main() {}
