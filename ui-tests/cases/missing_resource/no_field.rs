//! The manifest has no such field

include!("../space.rs");

#[system]
fn show(_score: Res<Score>) {}

#[manifest(archetypes(Ship, Wreck), systems(show))]
struct Game;

fn main() {}
