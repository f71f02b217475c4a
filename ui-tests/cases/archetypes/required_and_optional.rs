//! A component is both required and optional

include!("../space.rs");

#[archetype]
trait Station: Placed {
    fn last_seen(&self) -> Option<&Position>;
}

#[system]
fn dock(_stations: Query<dyn Station>) {}

#[manifest(archetypes(Station), systems(dock))]
struct Game;

fn main() {}
