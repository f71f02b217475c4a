//! A field is no resource

include!("../space.rs");

#[manifest(archetypes(Ship))]
struct Game {
    level: u32,
}

fn main() {}
