//! The workloads on ecs-runtime, through its public API alone.
//!
//! The first case of each workload is the one that is judged.

mod churn;
mod components;
mod fragments;
mod heavy;
mod joins;
mod mixed;
mod motion;
mod scattered;
mod structure;
mod switch;
mod systems;
mod terms;
mod tree;

use ecs_runtime::{InstructionSet, Manifest, World};
use workloads::data::MILLION;
use workloads::{Case, Workload};

pub fn cases(workload: Workload) -> Vec<Case> {
    match workload {
        Workload::Mixed(entities) => vec![mixed::frame(entities)],
        Workload::Churn => vec![churn::frame()],
        Workload::Damage => vec![mixed::damage_alone()],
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
        Workload::Heavy(threads) => vec![heavy::grind(threads)],
        Workload::Join(presence) => joins::advance(presence),
        Workload::Term(term) => vec![terms::with(term)],
        Workload::Scattered(percent) => vec![scattered::unpacked(percent)],
        Workload::Packed(percent) => vec![scattered::packed(percent)],
        Workload::Switch => vec![switch::unpacked()],
        Workload::PackedSwitch => vec![switch::packed()],
        Workload::Tree(job) => vec![tree::case(job)],
    }
}

/// For a workload that measures one of our features, the same work without the feature.
pub fn plain_cases(workload: Workload) -> Vec<Case> {
    match workload {
        Workload::Term(term) => vec![terms::without(term)],
        Workload::Packed(percent) => vec![scattered::in_own_table(percent)],
        _ => vec![],
    }
}

/// A world for a workload that is also measured in the build for x86-64-v3. That build compares
/// the libraries on equal vectors, so there we forgo AVX-512, which the peers cannot reach.
fn new_world<M: Manifest>(manifest: M) -> World<M> {
    let mut world = World::new(manifest);
    if cfg!(all(
        target_feature = "avx2",
        not(target_feature = "avx512f")
    )) {
        world.set_instruction_set(InstructionSet::Avx2);
    }
    world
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

/// The checksum of one component over a world, or with no world named, a closure that takes it.
macro_rules! digest {
    ($component:ty) => {
        |world| digest!(world, $component)
    };
    ($world:ident, $component:ty) => {{
        let values = $world.query::<AnyArchetype, &$component>();
        workloads::data::checksum(values.iter().map(|value| value.0))
    }};
}
use digest;
