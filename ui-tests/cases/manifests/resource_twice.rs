//! A resource is listed twice

include!("../space.rs");

#[manifest(archetypes(Ship))]
struct Game {
    ours: Score,
    theirs: Option<Score>,
}

fn main() {}
