//! The workloads on bevy_ecs, hecs, gecs and shipyard, and written by hand.
//!
//! Where it is not plain which of a peer's APIs is fastest, it has a case for each, and the
//! report takes the best.

mod components;
mod limit;
mod on_bevy;
mod on_gecs;
mod on_hecs;
mod on_shipyard;

use workloads::Contender;

pub const PEERS: [Contender; 4] = [
    Contender {
        name: "bevy",
        cases: on_bevy::cases,
    },
    Contender {
        name: "hecs",
        cases: on_hecs::cases,
    },
    Contender {
        name: "gecs",
        cases: on_gecs::cases,
    },
    Contender {
        name: "shipyard",
        cases: on_shipyard::cases,
    },
];

pub const LIMIT: Contender = Contender {
    name: "limit",
    cases: limit::cases,
};

fn thread_pool(threads: usize) -> rayon::ThreadPool {
    let builder = rayon::ThreadPoolBuilder::new().num_threads(threads);
    builder.build().expect("the system can start threads")
}
