//! Members of `parallel(..)`

include!("../space.rs");

#[each(dyn Ship)]
fn advance(_position: &mut Position) {}

#[system]
fn draw(_all: Query<dyn Placed, &Position>) {}

#[manifest(archetypes(Ship, Wreck), systems(parallel(advance, draw)))]
struct Game;

fn main() {}
