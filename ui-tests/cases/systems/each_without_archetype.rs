//! `#[each]` names no archetype

include!("../space.rs");

#[each]
fn drag(_velocity: &mut Velocity) {}

#[manifest(archetypes(Ship), systems(drag))]
struct Game;

fn main() {}
