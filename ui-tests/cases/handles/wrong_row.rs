//! An `#[each]` system takes the handle of another archetype

include!("../space.rs");

#[each(dyn Ship)]
fn sink(_wreck: Entity<dyn Wreck>) {}

#[manifest(archetypes(Ship, Wreck), systems(sink))]
struct Game;

fn main() {}
