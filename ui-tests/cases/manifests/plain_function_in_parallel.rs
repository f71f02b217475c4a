//! A plain function is in `parallel(..)`

include!("../space.rs");

#[system]
fn idle() {}

fn advance(_ships: Query<dyn Ship>) {}

#[manifest(archetypes(Ship, Wreck), systems(parallel(idle, advance)))]
struct Game;

fn main() {}
