//! The filter demands a component that the binding lacks

include!("../space.rs");

#[system]
fn salvage(_wrecks: Query<dyn Wreck, &Scrap, With<Frozen>>) {}

#[manifest(archetypes(Ship, Wreck), systems(salvage))]
struct Game;

fn main() {}
