//! A plain trait is listed

include!("../space.rs");

trait Station {}

#[manifest(archetypes(Ship, Station))]
struct Game;

fn main() {}
