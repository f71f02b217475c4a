//! The lint is unknown

include!("../space.rs");

#[system]
#[contract(allow(unsatisfyable_query, reason = "for now"))]
fn drift(_ships: Query<dyn Ship, (), Without<Hull>>) {}

#[manifest(archetypes(Ship, Wreck), systems(drift))]
struct Game;

fn main() {}
