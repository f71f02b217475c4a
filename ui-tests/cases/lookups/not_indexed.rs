//! A lookup by a component that is not indexed

include!("../siege.rs");

use ecs_runtime::Lookup;

#[system]
fn find(_turrets: Lookup<dyn Turret, Heat>) {}

fn main() {}
