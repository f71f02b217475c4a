//! Safe code implements a marker

include!("../space.rs");

struct Decoy;

impl ecs_runtime::Declares<Hull> for Decoy {}

fn main() {}
