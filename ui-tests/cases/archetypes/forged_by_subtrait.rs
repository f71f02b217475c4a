//! A plain trait claims to be an archetype

include!("../space.rs");

trait Decoy: Ship {}

#[system]
fn lure(_decoys: Query<dyn Decoy, &Hull>) {}

fn main() {}
