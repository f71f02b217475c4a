//! `parallel(..)` has one system

include!("../space.rs");

#[system]
fn idle() {}

#[manifest(archetypes(Ship, Wreck), systems(parallel(idle)))]
struct Game;

fn main() {}
