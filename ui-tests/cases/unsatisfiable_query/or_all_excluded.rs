//! Each member of an `Or` is excluded

include!("../space.rs");

#[system]
fn thaw(_ships: Query<dyn Ship, (), (Or<(With<Frozen>,)>, Without<Frozen>)>) {}

#[manifest(archetypes(Ship, Wreck), systems(thaw))]
struct Game;

fn main() {}
