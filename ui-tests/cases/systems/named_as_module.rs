//! A system has the name of a module

include!("../space.rs");

mod physics {}

#[system]
fn physics(_ships: Query<dyn Ship>) {}

#[manifest(archetypes(Ship, Wreck), systems(physics))]
struct Game;

fn main() {}
