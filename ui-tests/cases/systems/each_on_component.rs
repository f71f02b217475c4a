//! `#[each]` is bound to something else

include!("../space.rs");

#[each(Velocity)]
fn drag(_velocity: &mut Velocity) {}

#[manifest(archetypes(Ship, Wreck), systems(drag))]
struct Game;

fn main() {}
