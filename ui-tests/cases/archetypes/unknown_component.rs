//! A member names a type that does not exist

include!("../space.rs");

#[archetype]
trait Station {
    fn hull(&self) -> &Hul;
}

#[system]
fn dock(_stations: Query<dyn Station>) {}

#[manifest(archetypes(Station), systems(dock))]
struct Game;

fn main() {}
