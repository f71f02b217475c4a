//! A `Spawner` makes an archetype that is not listed

include!("../space.rs");

#[system]
fn sink(_wrecks: Spawner<dyn Wreck>) {}

#[manifest(archetypes(Ship), systems(sink))]
struct Game;

fn main() {}
