//! `Res` of a type that is no resource

include!("../space.rs");

#[system]
fn repair(_hull: Res<Hull>) {}

#[manifest(archetypes(Ship, Wreck), systems(repair))]
struct Game;

fn main() {}
