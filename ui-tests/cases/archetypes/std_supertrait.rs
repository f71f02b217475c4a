//! A supertrait is a standard trait

include!("../space.rs");

#[archetype]
trait Station: Placed + Clone {}

#[system]
fn dock(_stations: Query<dyn Station>) {}

#[manifest(archetypes(Station), systems(dock))]
struct Game;

fn main() {}
