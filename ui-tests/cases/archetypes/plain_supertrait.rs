//! A supertrait is no archetype

include!("../space.rs");

trait Named {}

#[archetype]
trait Station: Placed + Named {}

#[system]
fn dock(_stations: Query<dyn Station>) {}

#[manifest(archetypes(Station), systems(dock))]
struct Game;

fn main() {}
