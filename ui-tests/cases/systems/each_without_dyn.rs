//! An archetype is named without `dyn`

include!("../space.rs");

#[each(Ship)]
fn drag(_velocity: &mut Velocity) {}

#[manifest(archetypes(Ship, Wreck), systems(drag))]
struct Game;

fn main() {}
