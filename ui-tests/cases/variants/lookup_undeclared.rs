//! A lookup by a component that is not declared

include!("../siege.rs");

use ecs_runtime::Lookup;

#[system]
fn find(_turrets: Lookup<dyn Turret, Cell>) {}

#[manifest(archetypes(Creep, Turret), systems(find))]
struct Game;

fn main() {}
