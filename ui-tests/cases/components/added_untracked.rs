//! `Added` on an untracked component

include!("../space.rs");

#[system]
fn greet(_ships: Query<dyn Ship, Entity, Added<Frozen>>) {}

#[manifest(archetypes(Ship, Wreck), systems(greet))]
struct Game;

fn main() {}
