//! The limit: each workload written by hand on `Vec`s, with no library in the way.

mod loops;
mod table;
mod widest;

use workloads::data::{MANY_ROWS, MILLION};
use workloads::{Case, Workload};

pub fn cases(workload: Workload) -> Vec<Case> {
    match workload {
        // These are races among fewer contenders.
        Workload::Mixed(_)
        | Workload::Churn
        | Workload::Term(_)
        | Workload::Scattered(_)
        | Workload::Packed(_)
        | Workload::Switch
        | Workload::PackedSwitch
        | Workload::Tree(_) => vec![],
        Workload::Move(rows) => loops::advance(rows, |_| true),
        // Rows with the optional sit in a dense table of their own.
        Workload::Join(presence) => loops::advance(MANY_ROWS, |n| presence.includes(n)),
        Workload::Wrap => loops::wrap(),
        Workload::Damage => vec![loops::damage()],
        Workload::Fragments(rows) | Workload::FragmentsByFor(rows) => vec![loops::fragments(rows)],
        Workload::Systems => vec![loops::systems()],
        Workload::Heavy(threads) => vec![loops::heavy(threads)],
        Workload::Spawn => vec![table::spawn()],
        Workload::SpawnBatch => vec![table::spawn_batch()],
        Workload::Despawn => vec![table::despawn()],
        Workload::Toggle => vec![table::toggle()],
        Workload::Get => vec![table::get()],
        Workload::Memory => vec![table::hold(MILLION)],
    }
}
