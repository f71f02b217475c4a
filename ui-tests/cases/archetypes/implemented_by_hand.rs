//! An archetype is implemented by hand

include!("../space.rs");

struct Decoy;

impl Placed for Decoy {}

fn main() {}
