//! An `Or` holds a `Without`

include!("../space.rs");

#[system]
fn draw(_ships: Query<dyn Ship, (), Or<(Changed<Hull>, Without<Frozen>)>>) {}

#[manifest(archetypes(Ship, Wreck), systems(draw))]
struct Game;

fn main() {}
