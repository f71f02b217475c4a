//! `Entered` of an archetype that is not listed

include!("../siege.rs");

use ecs_runtime::Entered;

#[system]
fn greet(_turrets: Entered<dyn Turret>) {}

#[manifest(archetypes(Creep), systems(greet))]
struct Game;

fn main() {}
