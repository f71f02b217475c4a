//! A waiver covers only its own lint

include!("../space.rs");

#[system]
#[contract(allow(unregistered_archetype, reason = "for now"))]
fn drift(_ships: Query<dyn Ship, (), Without<Hull>>) {}

#[manifest(archetypes(Ship, Wreck), systems(drift))]
struct Game;

fn main() {}
