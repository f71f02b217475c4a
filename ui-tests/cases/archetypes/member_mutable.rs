//! A member returns a mutable reference

include!("../space.rs");

#[archetype]
trait Station {
    fn hull(&mut self) -> &mut Hull;
}

#[system]
fn dock(_stations: Query<dyn Station>) {}

#[manifest(archetypes(Station), systems(dock))]
struct Game;

fn main() {}
