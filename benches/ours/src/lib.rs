//! The workloads on ecs-runtime, through its public API alone.
//!
//! The first case of each workload is the one that is judged.

mod components;
mod fragments;
mod heavy;
mod joins;
mod motion;
mod structure;
mod systems;

use workloads::data::MILLION;
use workloads::{Case, Workload};

pub fn cases(workload: Workload) -> Vec<Case> {
    match workload {
        Workload::Move(rows) => motion::advance(rows),
        Workload::Memory => vec![motion::by_each(MILLION)],
        Workload::Wrap => motion::wrap(),
        Workload::Fragments(rows) => fragments::fastest(rows),
        Workload::FragmentsByFor(rows) => vec![fragments::by_for(rows)],
        Workload::Spawn => structure::spawn(),
        Workload::SpawnBatch => vec![structure::spawn_batch()],
        Workload::Despawn => vec![structure::despawn()],
        Workload::Toggle => vec![structure::toggle()],
        Workload::Get => structure::get(),
        Workload::Systems => vec![systems::tick()],
        Workload::Heavy(threads) => vec![heavy::churn(threads)],
        Workload::Join(presence) => joins::advance(presence),
    }
}

/// A case that runs a schedule of the world's, or with no schedule named, ticks it.
macro_rules! case {
    ($api:expr, $world:expr, $checksum:expr) => {
        workloads::Case::steady(
            $api,
            $world,
            |world| {
                world.tick().unwrap();
            },
            $checksum,
        )
    };
    ($api:expr, $world:expr, $schedule:ty, $checksum:expr) => {
        workloads::Case::steady(
            $api,
            $world,
            |world| {
                world.run::<$schedule>().unwrap();
            },
            $checksum,
        )
    };
}
use case;

/// A closure that takes the checksum of one component over a world.
macro_rules! digest {
    ($component:ty) => {
        |world| {
            let values = world.query::<AnyArchetype, &$component>();
            workloads::data::checksum(values.iter().map(|value| value.0))
        }
    };
}
use digest;
