//! A step does not exist

include!("../space.rs");

#[manifest(archetypes(Ship, Wreck), systems(advance))]
struct Game;

fn main() {}
