//! `Except` of a component

include!("../siege.rs");

use ecs_runtime::Except;

#[system]
fn count(_turrets: Query<dyn Turret, (), Except<Idle>>) {}

fn main() {}
