//! A system writes a block of indexed components

include!("../siege.rs");

#[each_block(dyn Creep)]
fn walk(_cells: &mut [Cell]) {}

#[manifest(archetypes(Creep, Turret), systems(walk))]
struct Game;

fn main() {}
