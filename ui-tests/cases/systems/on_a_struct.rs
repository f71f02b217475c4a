//! `#[system]` is on a struct

include!("../space.rs");

#[system]
struct Census;

#[manifest(archetypes(Ship), systems(Census))]
struct Game;

fn main() {}
