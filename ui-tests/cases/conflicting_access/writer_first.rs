//! Two queries, the writer first

include!("../space.rs");

#[system]
fn chase(_ships: Query<dyn Ship, &mut Position>, _all: Query<dyn Placed, &Position>) {}

#[manifest(archetypes(Ship, Wreck), systems(chase))]
struct Game;

fn main() {}
