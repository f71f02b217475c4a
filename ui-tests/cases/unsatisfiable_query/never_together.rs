//! No archetype has the components together

include!("../space.rs");

#[system]
fn salvage(_all: Query<AnyArchetype, (&Velocity, &Scrap)>) {}

#[manifest(archetypes(Ship, Wreck), systems(salvage))]
struct Game;

fn main() {}
