//! A component is neither `Send` nor `Sync`

use ecs_runtime::prelude::*;

#[derive(Component)]
struct Crew(std::rc::Rc<u32>);

#[archetype]
trait Station {
    fn crew(&self) -> &Crew;
}

#[system]
fn dock(_stations: Query<dyn Station>) {}

#[manifest(archetypes(Station), systems(dock))]
struct Game;

fn main() {}
