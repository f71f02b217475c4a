//! A query is bound to an archetype that is not listed

include!("../space.rs");

#[system]
fn salvage(_wrecks: Query<dyn Wreck, &Scrap>) {}

#[manifest(archetypes(Ship), systems(salvage))]
struct Game;

fn main() {}
