//! A flush, and the restore of one tick, take less memory than the writer's buffer, although the
//! same rows would take several times as much in Arrow.

use std::fs::File;

use ecs_runtime::history::History;
use ecs_runtime::prelude::*;
use parquet::file::reader::{FileReader, SerializedFileReader};
use serde::{Deserialize, Serialize};

use crate::heap::{peak_of, total_of};
use crate::support::{bytes_of, scratch};

const BUFFER: usize = 32 << 20;

/// Named fields, so that each number gets a column of its own.
#[derive(Serialize, Deserialize, Clone, Copy)]
struct Four<T> {
    a: T,
    b: T,
    c: T,
    d: T,
}

fn four<T>(mut make: impl FnMut() -> T) -> Four<T> {
    let [a, b, c, d] = std::array::from_fn(|_| make());
    Four { a, b, c, d }
}

type Numbers64 = Four<Four<Four<u64>>>;

/// No two are the same, and they do not compress.
fn numbers(random: &mut fastrand::Rng) -> Numbers64 {
    four(|| four(|| four(|| random.u64(..))))
}

#[derive(Component, Serialize, Deserialize)]
#[component(sparse)]
struct Brain(Box<Four<Four<Numbers64>>>);

#[derive(Component, Serialize, Deserialize)]
struct Shelves(Vec<Option<Box<Numbers64>>>);

#[derive(Component, Serialize, Deserialize)]
struct Genes(Numbers64);

#[archetype]
trait Ant {
    fn brain(&self) -> Option<&Brain>;
}

#[archetype]
trait Store {
    fn shelves(&self) -> &Shelves;
}

#[archetype]
trait Seed {
    fn genes(&self) -> &Genes;
}

#[manifest(archetypes(Ant, Store, Seed))]
struct Hill;

/// Records some ticks, each after a call to `change`. Checks the flush and the restore of the last
/// tick, and gives the folder and what that restore took.
#[track_caller]
fn assert_light(
    ticks: u64,
    mut change: impl FnMut(&mut World<Hill>),
) -> (tempfile::TempDir, usize) {
    let (folder, mut world) = (scratch(), World::new(Hill));
    let mut history = History::to_folder(folder.path()).unwrap();
    for _ in 0..ticks {
        change(&mut world);
        world.tick().unwrap();
        history.record(&world).unwrap();
    }
    let ((), flush) = peak_of(|| history.flush().unwrap());
    let (restored, restore) = peak_of(|| history.restore(ticks).unwrap());
    println!("{} KiB to flush, {} to restore", flush >> 10, restore >> 10);
    assert!(flush < BUFFER && restore < BUFFER);
    assert!(bytes_of(&restored) == bytes_of(&world));
    (folder, restore)
}

#[test]
fn a_wide_component_that_most_rows_lack() {
    let random = &mut fastrand::Rng::with_seed(1);
    assert_light(2, |world| {
        let mut brain = || Brain(four(|| four(|| numbers(random))).into());
        let ants = (0..2000).map(|at| (at % 900 == 7).then(&mut brain));
        world.spawner::<dyn Ant>().spawn_batch(ants);
    });
}

#[test]
fn a_row_without_a_wide_component_is_no_work_for_its_columns() {
    let random = &mut fastrand::Rng::with_seed(4);
    let mut work = |absent: usize| {
        let (folder, mut world) = (scratch(), World::new(Hill));
        let mut brain = || Brain(four(|| four(|| numbers(random))).into());
        let ants = (0..=2 * absent).map(|at| (at == absent).then(&mut brain));
        world.spawner::<dyn Ant>().spawn_batch(ants);
        let mut history = History::to_folder(folder.path()).unwrap();
        history.record(&world).unwrap();
        total_of(|| history.flush().unwrap())
    };
    // A null in each of the 1,024 columns would take 8 KiB.
    let per_row = (work(5000) - work(1000)) / 8000;
    assert!(per_row < 1024, "{per_row} bytes");
}

#[test]
fn a_wide_value_that_most_items_of_a_list_lack() {
    let random = &mut fastrand::Rng::with_seed(2);
    assert_light(2, |world| {
        for _ in 0..25 {
            let shelves = (0..1000).map(|at| (at == 7).then(|| numbers(random).into()));
            world
                .spawner::<dyn Store>()
                .spawn(Shelves(shelves.collect()));
        }
    });
}

#[test]
fn one_tick_of_a_file_with_several_row_groups() {
    let random = &mut fastrand::Rng::with_seed(3);
    let (folder, restore) = assert_light(16, |world| {
        if world.ticks() == 0 {
            let seeds = (0..1000).map(|_| Genes(numbers(random)));
            world.spawner::<dyn Seed>().spawn_batch(seeds);
        }
        for genes in world.query_mut::<dyn Seed, &mut Genes>().iter_mut() {
            genes.0 = numbers(random);
        }
    });
    let path = folder.path().join("seed/0000000001-0000000016.parquet");
    let file = File::open(path).unwrap();
    let length = file.metadata().unwrap().len() as usize;
    assert!(SerializedFileReader::new(file).unwrap().num_row_groups() > 1);
    assert!(restore < 3 * length, "the other ticks were decoded too");
}
