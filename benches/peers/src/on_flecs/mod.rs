//! flecs, through flecs_ecs without its optional borrow checks. It runs the frames and the tree.

mod churn;
mod mixed;
mod tree;

use flecs_ecs::prelude::*;
use workloads::data;
use workloads::{Case, Workload};

pub fn cases(workload: Workload) -> Vec<Case> {
    match workload {
        Workload::Mixed(entities) => mixed::cases(entities),
        Workload::Churn => churn::cases(),
        Workload::Tree(job) => tree::cases(job),
        _ => vec![],
    }
}

/// Runs the world's systems once. Given the time step, flecs does not read the clock.
fn progress(world: &World) {
    world.progress_time(data::delta());
}

/// The checksum of one component over a world.
macro_rules! digest {
    ($world:expr, $component:ty) => {{
        let mut values = Vec::new();
        $world.each::<&$component>(|value| values.push(value.0));
        workloads::data::checksum(values)
    }};
}
use digest;
