//! The system is async

include!("../space.rs");

#[system]
async fn load(_ships: Query<dyn Ship>) {}

#[manifest(archetypes(Ship, Wreck), systems(load))]
struct Game;

fn main() {}
