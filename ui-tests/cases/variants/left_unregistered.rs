//! `Left` of an archetype that is not listed

include!("../siege.rs");

use ecs_runtime::Left;

#[system]
fn mourn(_turrets: Left<dyn Turret>) {}

#[manifest(archetypes(Creep), systems(mourn))]
struct Game;

fn main() {}
