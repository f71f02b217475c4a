//! Within one query

include!("../space.rs");

#[system]
fn advance(_ships: Query<dyn Ship, (&mut Position, &Position)>) {}

#[manifest(archetypes(Ship, Wreck), systems(advance))]
struct Game;

fn main() {}
