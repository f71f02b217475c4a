//! Only an archetype that extends the binding declares the component

include!("../space.rs");

#[system]
fn repair(_placed: Query<dyn Placed, &Hull>) {}

#[manifest(archetypes(Ship, Wreck), systems(repair))]
struct Game;

fn main() {}
