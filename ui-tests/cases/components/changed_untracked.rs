//! `Changed` on an untracked component

include!("../space.rs");

#[each(dyn Ship, filter = Changed<Position>)]
fn redraw(_position: &Position) {}

#[manifest(archetypes(Ship, Wreck), systems(redraw))]
struct Game;

fn main() {}
