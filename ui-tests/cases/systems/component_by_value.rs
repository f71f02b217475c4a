//! A component is taken by value

include!("../space.rs");

#[each(dyn Ship)]
fn advance(_position: &mut Position, _velocity: Velocity) {}

#[manifest(archetypes(Ship, Wreck), systems(advance))]
struct Game;

fn main() {}
