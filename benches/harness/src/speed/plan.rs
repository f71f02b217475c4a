//! The workloads in the report's order, each with its targets.

use workloads::data::{MILLION, ROWS};
use workloads::tree::Job;
use workloads::{Presence, Term, Workload};

use Rival::{BestPeer, Named, OneThread};
use Target::{Bytes, Faster, FasterWithAvx512, Within, WithinWithoutAvx512};

pub struct Row {
    /// What a filter matches.
    pub name: &'static str,
    pub title: &'static str,
    pub workload: Workload,
    /// Runs in a sample: enough to dwarf the cost of reading the clock.
    pub repeats: u32,
    pub targets: &'static [Target],
}

impl Row {
    /// The same row for a build that has other targets.
    const fn with(self, targets: &'static [Target]) -> Self {
        Self { targets, ..self }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Rival {
    BestPeer,
    Named(&'static str),
    /// Our own time for the same work on one thread.
    OneThread,
}

#[derive(Clone, Copy)]
pub enum Target {
    /// At least this many times as fast.
    Faster(f64, Rival),
    /// At most this many times the time.
    Within(f64, Rival),
    /// A lead that was set for 512-bit vectors. Other CPUs report it, and are judged by the limit.
    FasterWithAvx512(f64, Rival),
    WithinWithoutAvx512(f64, Rival),
    Bytes(f64),
}

impl Target {
    pub fn rival(self) -> Option<Rival> {
        match self {
            Faster(_, rival)
            | Within(_, rival)
            | FasterWithAvx512(_, rival)
            | WithinWithoutAvx512(_, rival) => Some(rival),
            Bytes(_) => None,
        }
    }
}

const BEVY: Rival = Named("bevy");
const FLECS: Rival = Named("flecs");
const GECS: Rival = Named("gecs");
const HECS: Rival = Named("hecs");
const LIMIT: Rival = Named(super::LIMIT);
const PLAIN: Rival = Named(super::PLAIN);
/// Times that differ by less than this count as level.
pub const LEVEL: f64 = 1.05;
const DENSE_JOIN: &[Target] = &[
    FasterWithAvx512(2.0, BestPeer),
    WithinWithoutAvx512(1.15, LIMIT),
];

const fn row(
    name: &'static str,
    title: &'static str,
    workload: Workload,
    repeats: u32,
    targets: &'static [Target],
) -> Row {
    Row {
        name,
        title,
        workload,
        repeats,
        targets,
    }
}

#[rustfmt::skip]
const MOVE: Row = row("move-10k", "`pos += vel * dt`, 10k", Workload::Move(ROWS), 40,
    &[FasterWithAvx512(4.0, BestPeer), Within(1.15, LIMIT)]);
#[rustfmt::skip]
const WRAP: Row = row("wrap", "move and wrap with `if`s, 10k", Workload::Wrap, 20,
    &[FasterWithAvx512(5.0, BestPeer), WithinWithoutAvx512(1.15, LIMIT)]);
#[rustfmt::skip]
const DAMAGE: Row = row("damage", "write under a two-part `if`, 100k", Workload::Damage, 2,
    &[Faster(4.0, BestPeer)]);
const MIXED_1K: Row = row("mixed-1k", "Mixed, 1k", Workload::Mixed(1 << 10), 20, &[]);
const MIXED_16K: Row = row("mixed-16k", "Mixed, 16k", Workload::Mixed(1 << 14), 2, &[]);
const MIXED_1M: Row = row("mixed-1m", "Mixed, 1M", Workload::Mixed(1 << 20), 1, &[]);
const CHURN: Row = row("churn", "Churn", Workload::Churn, 2, &[]);

/// The single loops are here too, to show on one machine what the build for x86-64-v3 changes.
pub const FRAMES: &[Row] = &[
    MIXED_1K,
    MIXED_16K.with(&[Faster(1.3, BestPeer)]),
    MIXED_1M,
    CHURN.with(&[Faster(4.0, BestPeer)]),
    MOVE,
    WRAP,
    DAMAGE,
];

pub const FRAMES_V3: &[Row] = &[
    MIXED_1K,
    MIXED_16K.with(&[Faster(1.2, BestPeer)]),
    MIXED_1M,
    CHURN,
    MOVE.with(&[]),
    WRAP.with(&[]),
    DAMAGE.with(&[]),
];

pub const FRAMES_DEBUG: &[Row] = &[
    MIXED_16K.with(&[Faster(1.0, HECS)]),
    CHURN.with(&[Faster(1.0, HECS)]),
];

/// Rows that share a table.
pub struct Race {
    /// The table's marker in `docs/performance.md`. As a filter it selects all the rows.
    pub name: &'static str,
    pub rows: &'static [Row],
    pub default_rounds: usize,
}

/// The race that has the chart, and the table of our APIs.
pub const MAIN_RACE: &str = "medians";

#[rustfmt::skip]
pub const RACES: &[Race] = &[
    Race { name: MAIN_RACE, rows: PLAN, default_rounds: 400 },
    Race { name: "terms", rows: TERMS, default_rounds: 400 },
    Race { name: "states", rows: STATES, default_rounds: 200 },
    Race { name: "tree", rows: TREE, default_rounds: 30 },
];

const LIKE_PLAIN: &[Target] = &[Within(1.5, PLAIN)];
const LIKE_DENSE: &[Target] = &[Within(1.15, PLAIN)];

/// Our features against a plain `#[each]`.
#[rustfmt::skip]
const TERMS: &[Row] = &[
    row("term-mut", "`Mut<T>`, 10k", Workload::Term(Term::Mut), 40, LIKE_PLAIN),
    row("term-tracked", "`Mut<T>`, both sides `tracked`", Workload::Term(Term::TrackedMut), 40, LIKE_PLAIN),
    row("term-view", "`View`", Workload::Term(Term::View), 40, LIKE_PLAIN),
    row("term-option-full", "`Option<&T>` that all have", Workload::Term(Term::FullOption), 40, LIKE_PLAIN),
    row("term-option-empty", "`Option<&T>` that none has", Workload::Term(Term::EmptyOption), 40, LIKE_PLAIN),
    row("packed-80", "`#[packed]` on 80% of 16k", Workload::Packed(80), 40, LIKE_DENSE),
    row("packed-50", "`#[packed]` on 50%", Workload::Packed(50), 40, LIKE_DENSE),
    row("packed-1", "`#[packed]` on 1%", Workload::Packed(1), 1000, LIKE_DENSE),
];

#[rustfmt::skip]
const STATES: &[Row] = &[
    row("scattered", "light body on 80% of 16k, scattered", Workload::Scattered(80), 20, &[Within(2.5, HECS)]),
    row("switch", "switch the state of 10k", Workload::Switch, 1, &[Faster(8.0, BEVY)]),
    row("switch-packed", "the same with `#[packed]`", Workload::PackedSwitch, 1, &[Faster(3.0, BEVY)]),
];

const TREE_TARGETS: &[Target] = &[Faster(3.0, BEVY), Faster(1.0, FLECS)];

#[rustfmt::skip]
const TREE: &[Row] = &[
    row("tree-build", "build a tree of 100k", Workload::Tree(Job::Build), 1, TREE_TARGETS),
    row("tree-walk", "walk the tree", Workload::Tree(Job::Walk), 2, TREE_TARGETS),
    row("tree-cascade", "despawn the tree from its root", Workload::Tree(Job::Cascade), 1, TREE_TARGETS),
];

/// The race against all peers but flecs, and the limit.
#[rustfmt::skip]
pub const PLAN: &[Row] = &[
    MOVE,
    row("move-1m", "`pos += vel * dt`, 1M", Workload::Move(MILLION), 2, &[Within(1.1, LIMIT)]),
    WRAP,
    DAMAGE,
    row("fragments-20", "26 archetypes × 20", Workload::Fragments(20), 1000,
        &[Within(1.3, BestPeer), Within(LEVEL, BEVY)]),
    row("fragments-for", "26 × 10k, `for`", Workload::FragmentsByFor(ROWS), 4, &[Faster(2.0, BEVY)]),
    row("fragments-each", "26 × 10k, `for_each`", Workload::Fragments(ROWS), 10,
        &[Within(LEVEL, BestPeer)]),
    row("spawn-singly", "spawn 10k singly", Workload::Spawn, 1,
        &[Faster(4.0, BEVY), Within(1.2, GECS)]),
    row("spawn-batch", "spawn 10k in a batch", Workload::SpawnBatch, 1, &[Within(LEVEL, BestPeer)]),
    row("despawn", "despawn 10k, shuffled", Workload::Despawn, 1,
        &[Faster(8.0, BEVY), Within(1.3, GECS)]),
    row("toggle", "add and remove an optional, 10k", Workload::Toggle, 1, &[Faster(2.0, BestPeer)]),
    row("get", "get by handle, 100k shuffled", Workload::Get, 2,
        &[Faster(2.0, BEVY), Within(1.3, GECS)]),
    row("systems", "tick 100 tiny systems", Workload::Systems, 100, &[Faster(4.0, BEVY)]),
    row("heavy-1", "heavy rows, 100k, 1 thread", Workload::Heavy(1), 2, &[]),
    row("heavy-2", "heavy rows, 100k, 2 threads", Workload::Heavy(2), 2, &[Faster(1.8, OneThread)]),
    row("join-rare", "join on 1% of 100k, `sparse`", Workload::Join(Presence::Rare), 100,
        &[Within(1.5, BestPeer)]),
    row("join-scattered", "join on 50%, scattered", Workload::Join(Presence::Scattered), 4,
        &[Within(1.5, BestPeer)]),
    row("join-clustered", "join on 50%, clustered", Workload::Join(Presence::Clustered), 4, DENSE_JOIN),
    row("join-full", "join on 100%", Workload::Join(Presence::Full), 4, DENSE_JOIN),
    row("memory", "heap bytes per entity, 1M", Workload::Memory, 1, &[Bytes(16.0)]),
];
