//! Every instruction set that this machine has, on any number of threads, gives the bits that a
//! plain loop gives.

use std::hint::black_box;

use ecs_runtime::InstructionSet;
use ecs_runtime::prelude::*;

#[derive(Component, Clone, Copy)]
struct State {
    x: f32,
    y: f32,
}

#[derive(Component, Clone, Copy)]
struct Push {
    x: f32,
    y: f32,
}

#[archetype(abstract)]
trait Stateful {
    fn state(&self) -> &State;
}

#[archetype]
trait Driven: Stateful {
    fn push(&self) -> &Push;
}

#[archetype]
trait Drifting: Stateful {
    fn push(&self) -> Option<&Push>;
}

/// A multiply and add that fusing would change, branches, a division and a root. It is kept simple
/// enough for the compiler to vectorise in every instruction set.
#[inline(always)]
fn step(state: &mut State, push: &Push) {
    let (shrunk, length) = (push.y / 3.0, (state.y * state.y + push.y * push.y).sqrt());
    state.x += push.x * 0.1;
    if state.x > 1.0 {
        state.x -= shrunk;
    }
    state.y = if state.x < -1.0 {
        length
    } else {
        state.y + shrunk
    };
}

#[each(AnyArchetype)]
fn by_each(state: &mut State, push: &Push) {
    step(state, push);
}

#[each(AnyArchetype, partitioned)]
fn by_partitions(state: &mut State, push: &Push) {
    step(state, push);
}

#[each_block(AnyArchetype, partitioned)]
fn by_blocks(states: &mut [State], pushes: &[Push]) {
    for (state, push) in states.iter_mut().zip(pushes) {
        step(state, push);
    }
}

#[system]
fn by_query(mut rows: Query<AnyArchetype, (&mut State, &Push)>) {
    rows.for_each(|(state, push)| step(state, push));
    rows.par_for_each(|(state, push)| step(state, push));
    for (state, push) in &mut rows {
        step(state, push);
    }
}

#[manifest(
    archetypes(Driven, Drifting),
    systems(by_each, by_partitions, by_blocks, by_query)
)]
struct Steps {}

const STEPS_IN_A_TICK: usize = 6;

fn random(seed: &mut u64) -> u32 {
    *seed = seed
        .wrapping_mul(6364136223846793005)
        .wrapping_add(1442695040888963407);
    (*seed >> 32) as u32
}

/// Mostly near the branches' thresholds; else any bits at all, or an edge of the format.
fn float(seed: &mut u64) -> f32 {
    let edges = [
        0.0,
        -0.0,
        1e-40,
        f32::MAX,
        f32::INFINITY,
        f32::NEG_INFINITY,
        f32::NAN,
    ];
    match random(seed) % 16 {
        0 => edges[random(seed) as usize % edges.len()],
        1 => f32::from_bits(random(seed)),
        _ => random(seed) as f32 / 1e9 - 2.0,
    }
}

/// The optional comes in stretches that are full, empty, half and nearly full.
fn rows(count: usize, seed: &mut u64) -> Vec<(State, Push, bool)> {
    let row = |row: usize| {
        let [x, y, push_x, push_y] = [(); 4].map(|()| float(seed));

        let present = random(seed) % 100 < [100, 0, 50, 97][row / 300 % 4];
        (
            State { x, y },
            Push {
                x: push_x,
                y: push_y,
            },
            present,
        )
    };
    (0..count).map(row).collect()
}

/// Which NaN an operation gives is not promised.
fn bits(state: &State) -> [u32; 2] {
    let bits = |value: f32| {
        if value.is_nan() {
            u32::MAX
        } else {
            value.to_bits()
        }
    };
    [bits(state.x), bits(state.y)]
}

/// One row at a time, hidden from the vectoriser.
fn plainly(mut state: State, push: Option<Push>) -> [u32; 2] {
    for push in [push; STEPS_IN_A_TICK].iter().flatten() {
        step(black_box(&mut state), push);
    }
    bits(&state)
}

#[test]
fn every_instruction_set_and_thread_count_gives_the_plain_loops_bits() {
    let mut seed = 7;
    // Lengths on both sides of a vector, a word of the bitmap, and a thread's share.
    for count in [0, 1, 7, 8, 9, 31, 63, 64, 65, 129, 1500, 40_001] {
        let rows = rows(count, &mut seed);
        let driven = rows.iter().map(|&(state, push, _)| (state, push));
        let drifting = rows
            .iter()
            .map(|&(state, push, has)| (state, has.then_some(push)));
        let expected: Vec<_> = (driven
            .clone()
            .map(|(state, push)| plainly(state, Some(push))))
        .chain(drifting.clone().map(|(state, push)| plainly(state, push)))
        .collect();

        for set in [
            InstructionSet::Baseline,
            InstructionSet::Avx2,
            InstructionSet::Avx512,
        ] {
            for threads in [1, 3] {
                let mut world = World::new(Steps {});
                world.set_instruction_set(set);
                world.set_threads(threads);
                world.spawner::<dyn Driven>().spawn_batch(driven.clone());
                world
                    .spawner::<dyn Drifting>()
                    .spawn_batch(drifting.clone());
                world.tick().unwrap();

                let states = world.query::<dyn Stateful, &State>();
                let found: Vec<_> = states.iter().map(bits).collect();
                assert!(
                    found == expected,
                    "{count} rows differ on {set:?} and {threads} threads"
                );
            }
        }
    }
}
