//! Two parameters of an `#[each]` system

include!("../space.rs");

#[each(dyn Ship)]
fn advance(_to: &mut Position, _from: &Position) {}

#[manifest(archetypes(Ship, Wreck), systems(advance))]
struct Game;

fn main() {}
