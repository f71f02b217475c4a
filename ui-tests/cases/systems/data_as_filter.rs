//! Data stands in the place of the filter

include!("../space.rs");

#[system]
fn draw(_ships: Query<dyn Ship, &Position, &Hull>) {}

#[manifest(archetypes(Ship, Wreck), systems(draw))]
struct Game;

fn main() {}
