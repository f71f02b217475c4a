//! The field is an `Option`

include!("../space.rs");

#[system]
fn tally(_score: ResMut<Score>) {}

#[manifest(archetypes(Ship, Wreck), systems(tally))]
struct Game {
    score: Option<Score>,
}

fn main() {}
