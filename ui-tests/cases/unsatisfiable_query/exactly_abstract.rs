//! `Exact` on an abstract binding

include!("../space.rs");

#[system]
fn mark(_placed: Query<dyn Placed, &Position, Exact>) {}

#[manifest(archetypes(Ship, Wreck), systems(mark))]
struct Game;

fn main() {}
