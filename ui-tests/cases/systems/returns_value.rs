//! The system returns a value

include!("../space.rs");

#[system]
fn count(ships: Query<dyn Ship>) -> usize {
    ships.count()
}

#[manifest(archetypes(Ship, Wreck), systems(count))]
struct Game;

fn main() {}
