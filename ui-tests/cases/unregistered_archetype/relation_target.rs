//! A relation's target is not listed

include!("../siege.rs");

#[manifest(archetypes(Turret))]
struct Game;

fn main() {}
