//! The filter of an `#[each]` system demands an undeclared component

include!("../space.rs");

#[each(dyn Wreck, filter = (With<Scrap>, Changed<Hull>))]
fn drift(_position: &mut Position) {}

#[manifest(archetypes(Ship, Wreck), systems(drift))]
struct Game;

fn main() {}
