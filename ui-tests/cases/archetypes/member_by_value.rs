//! A member returns a value

include!("../space.rs");

#[archetype]
trait Station {
    fn hull(&self) -> Hull;
}

#[system]
fn dock(_stations: Query<dyn Station>) {}

#[manifest(archetypes(Station), systems(dock))]
struct Game;

fn main() {}
