//! A query has no archetype

include!("../space.rs");

#[system]
fn draw(_ships: Query<&Position>) {}

#[manifest(archetypes(Ship, Wreck), systems(draw))]
struct Game;

fn main() {}
