//! A system writes an indexed component in place

include!("../siege.rs");

#[each(dyn Creep)]
fn walk(_cell: &mut Cell) {}

#[manifest(archetypes(Creep, Turret), systems(walk))]
struct Game;

fn main() {}
