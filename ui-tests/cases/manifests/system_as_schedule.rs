//! A system is among the schedules

include!("../space.rs");

#[system]
fn idle() {}

#[manifest(archetypes(Ship), schedules(idle))]
struct Game;

fn main() {}
