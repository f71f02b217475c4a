//! The query demands and excludes one component

include!("../space.rs");

#[system]
fn thaw(_ships: Query<dyn Ship, &Frozen, Without<Frozen>>) {}

#[manifest(archetypes(Ship, Wreck), systems(thaw))]
struct Game;

fn main() {}
