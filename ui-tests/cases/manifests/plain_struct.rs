//! A plain struct is among the steps

include!("../space.rs");

struct Census;

#[manifest(archetypes(Ship, Wreck), systems(Census))]
struct Game;

fn main() {}
