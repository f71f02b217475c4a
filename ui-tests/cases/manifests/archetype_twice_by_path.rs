//! An archetype is listed twice, under two names

include!("../space.rs");

use self::Ship as Vessel;

#[manifest(archetypes(Ship, Vessel))]
struct Game;

fn main() {}
