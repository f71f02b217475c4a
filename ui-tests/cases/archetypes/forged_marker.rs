//! Safe code implements a marker

include!("../space.rs");

struct Decoy;

impl ecs_runtime::__private::Declares<Hull> for Decoy {}

fn main() {}
