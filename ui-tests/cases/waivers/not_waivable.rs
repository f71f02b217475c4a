//! The lint cannot be waived

include!("../space.rs");

#[system]
#[contract(allow(missing_resource, reason = "for now"))]
fn drift(_score: Res<Score>) {}

#[manifest(archetypes(Ship, Wreck), systems(drift))]
struct Game;

fn main() {}
