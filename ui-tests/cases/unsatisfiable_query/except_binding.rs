//! `Except` leaves out the binding

include!("../siege.rs");

use ecs_runtime::Except;

#[system]
fn count(_creeps: Query<dyn Creep, (), Except<dyn Creep>>) {}

#[manifest(archetypes(Creep, Turret), systems(count))]
struct Game;

fn main() {}
