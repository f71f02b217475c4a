//! An `#[each_block]` system takes no slice

include!("../space.rs");

#[each_block(dyn Ship)]
fn drag(_velocity: &mut Velocity) {}

#[manifest(archetypes(Ship, Wreck), systems(drag))]
struct Game;

fn main() {}
