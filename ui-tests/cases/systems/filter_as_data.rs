//! A filter stands among the data

include!("../space.rs");

#[system]
fn draw(_ships: Query<dyn Ship, (&Position, With<Frozen>)>) {}

#[manifest(archetypes(Ship, Wreck), systems(draw))]
struct Game;

fn main() {}
