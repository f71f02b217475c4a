//! A view reads all that its binding declares

include!("../space.rs");

#[system]
fn repair(_views: Query<dyn Ship>, _hulls: Query<dyn Ship, &mut Hull>) {}

#[manifest(archetypes(Ship, Wreck), systems(repair))]
struct Game;

fn main() {}
