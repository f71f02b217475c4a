//! `parallel(..)` holds a schedule

include!("../space.rs");

#[system]
fn idle() {}

#[manifest(archetypes(Ship, Wreck), systems(parallel(idle, Scoring)))]
struct Game;

fn main() {}
