//! A message

include!("../space.rs");

#[system]
fn ricochet(_shots: MessageReader<Shot>, _more: MessageWriter<Shot>) {}

#[manifest(archetypes(Ship, Wreck), systems(ricochet))]
struct Game;

fn main() {}
