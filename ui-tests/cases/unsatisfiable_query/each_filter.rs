//! The filter of an `#[each]` system

include!("../space.rs");

#[each(dyn Ship, filter = Without<Hull>)]
fn drift(_position: &mut Position) {}

#[manifest(archetypes(Ship, Wreck), systems(drift))]
struct Game;

fn main() {}
