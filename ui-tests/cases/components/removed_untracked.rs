//! `Removed` on an untracked component

include!("../space.rs");

#[system]
fn thaw(_thawed: Removed<Frozen>) {}

#[manifest(archetypes(Ship, Wreck), systems(thaw))]
struct Game;

fn main() {}
