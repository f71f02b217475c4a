//! An archetype is listed twice

include!("../space.rs");

#[manifest(archetypes(Ship, Wreck, Ship))]
struct Game;

fn main() {}
