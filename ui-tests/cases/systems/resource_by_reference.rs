//! An `#[each]` system takes a resource by reference

include!("../space.rs");

#[each(dyn Wreck)]
fn reward(_scrap: &Scrap, _score: &mut Score) {}

#[manifest(archetypes(Ship, Wreck), systems(reward))]
struct Game;

fn main() {}
