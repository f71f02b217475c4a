//! The query excludes a required component

include!("../space.rs");

#[system]
fn drift(_ships: Query<dyn Ship, &Position, Without<Velocity>>) {}

#[manifest(archetypes(Ship, Wreck), systems(drift))]
struct Game;

fn main() {}
