//! An abstract archetype is listed

include!("../space.rs");

#[manifest(archetypes(Ship, Placed))]
struct Game;

fn main() {}
