//! The macro is not on a trait

include!("../space.rs");

#[archetype]
struct Station {
    hull: Hull,
}

#[manifest(archetypes(Station))]
struct Game;

fn main() {}
