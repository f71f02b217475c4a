//! A member's type is no component

use ecs_runtime::prelude::*;

struct Crew(u32);

#[archetype]
trait Station {
    fn crew(&self) -> &Crew;
}

#[system]
fn dock(_stations: Query<dyn Station>) {}

#[manifest(archetypes(Station), systems(dock))]
struct Game;

fn main() {}
