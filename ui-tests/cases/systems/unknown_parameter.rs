//! A parameter has an unknown type

include!("../space.rs");

#[system]
fn advance(_delta: f32) {}

#[manifest(archetypes(Ship, Wreck), systems(advance))]
struct Game;

fn main() {}
