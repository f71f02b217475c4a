//! `Except` of `AnyArchetype`

include!("../siege.rs");

use ecs_runtime::Except;

#[system]
fn count(_creeps: Query<dyn Creep, (), Except<AnyArchetype>>) {}

fn main() {}
