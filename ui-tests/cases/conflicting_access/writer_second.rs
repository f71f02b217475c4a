//! Two queries, the writer second

include!("../space.rs");

#[system]
fn chase(_all: Query<dyn Placed, &Position>, _ships: Query<dyn Ship, &mut Position>) {}

#[manifest(archetypes(Ship, Wreck), systems(chase))]
struct Game;

fn main() {}
