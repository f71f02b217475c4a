//! A query names a type that does not exist

include!("../space.rs");

#[system]
fn repair(_ships: Query<dyn Ship, (&Position, &mut Hul)>) {}

#[manifest(archetypes(Ship), systems(repair))]
struct Game;

fn main() {}
