//! The workloads on bevy_ecs, hecs, flecs, gecs and shipyard, and written by hand.
//!
//! Where it is not plain which of a peer's APIs is fastest, it has a case for each, and the
//! report takes the best.

mod components;
#[cfg(feature = "all")]
mod limit;
mod on_bevy;
#[cfg(feature = "flecs")]
mod on_flecs;
#[cfg(feature = "all")]
mod on_gecs;
mod on_hecs;
#[cfg(feature = "all")]
mod on_shipyard;

use workloads::Contender;

/// The libraries that run whole frames.
pub const WITH_FRAMES: &[Contender] = &[
    Contender {
        name: "bevy",
        cases: on_bevy::cases,
    },
    Contender {
        name: "hecs",
        cases: on_hecs::cases,
    },
    #[cfg(feature = "flecs")]
    Contender {
        name: "flecs",
        cases: on_flecs::cases,
    },
];

/// Those that run no whole frames: two more libraries, and the limit.
#[cfg(feature = "all")]
pub const OTHERS: &[Contender] = &[
    Contender {
        name: "gecs",
        cases: on_gecs::cases,
    },
    Contender {
        name: "shipyard",
        cases: on_shipyard::cases,
    },
    Contender {
        name: "limit",
        cases: limit::cases,
    },
];

fn thread_pool(threads: usize) -> rayon::ThreadPool {
    let builder = rayon::ThreadPoolBuilder::new().num_threads(threads);
    builder.build().expect("the system can start threads")
}
