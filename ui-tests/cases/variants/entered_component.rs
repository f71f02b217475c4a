//! `Entered` of a state

include!("../siege.rs");

use ecs_runtime::Entered;

#[system]
fn greet(_turrets: Entered<Idle>) {}

fn main() {}
