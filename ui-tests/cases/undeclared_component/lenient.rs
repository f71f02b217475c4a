//! An `Option` names a component that nothing under the binding declares

include!("../space.rs");

#[system]
fn salvage(_wrecks: Query<dyn Wreck, (&Scrap, Option<&Frozen>)>) {}

#[manifest(archetypes(Ship, Wreck), systems(salvage))]
struct Game;

fn main() {}
