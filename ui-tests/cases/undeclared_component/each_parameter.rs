//! An `#[each]` system takes a component that its binding lacks

include!("../space.rs");

#[each(dyn Wreck)]
fn drift(_position: &mut Position, _velocity: &Velocity) {}

#[manifest(archetypes(Ship, Wreck), systems(drift))]
struct Game;

fn main() {}
