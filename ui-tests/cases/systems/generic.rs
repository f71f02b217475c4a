//! The system is generic

include!("../space.rs");

#[system]
fn count<T: Component>(_all: Query<AnyArchetype, &T>) {}

#[manifest(archetypes(Ship, Wreck), systems(count))]
struct Game;

fn main() {}
