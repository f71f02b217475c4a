//! A save takes no more memory than its world does, and a limit is refused before any is taken.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::sync::Arc;

use ecs_runtime::history::{ErrorKind, History};
use ecs_runtime::prelude::*;
use serde::{Deserialize, Serialize};

use crate::forge::{blocks, checksum, content};
use crate::heap::{held_by, peak_of};
use crate::support::{assert_fails, bytes_of, scratch};

/// What any save may take, for its blocks.
const FIXED: usize = 300 << 10;

#[derive(Component, Serialize, Deserialize)]
struct Spot(u32, u32);

#[derive(Component, Serialize, Deserialize)]
struct Samples(Vec<u64>);

/// Its items may share their text, so it can be far larger in a save than in memory.
#[derive(Component, Serialize, Deserialize)]
struct Pages(Vec<Arc<str>>);

#[derive(Component, Serialize, Deserialize)]
#[history(opaque)]
struct Scroll(Pages);

#[derive(Serialize, Deserialize)]
struct Legend(u8, String);

/// A byte in memory, and three when it is packed.
#[derive(Serialize, Deserialize, Clone)]
enum Soil {
    Clay,
    Sand,
}

#[derive(Component, Serialize, Deserialize)]
struct Layers(Vec<Soil>);

#[archetype]
trait Plot {
    fn layers(&self) -> Option<&Layers>;
    fn spot(&self) -> &Spot;
}

#[derive(Resource, Serialize, Deserialize, Default)]
struct Atlas {
    heights: Vec<u64>,
    legend: Option<Box<Legend>>,
    regions: BTreeMap<u8, Samples>,
    pages: Vec<Arc<str>>,
}

#[archetype]
trait Thing {
    fn spot(&self) -> &Spot;
}

#[archetype]
trait Probe {
    fn samples(&self) -> &Samples;
}

#[archetype]
trait Book {
    fn pages(&self) -> Option<&Pages>;
    fn scroll(&self) -> Option<&Scroll>;
}

#[manifest(archetypes(Thing, Probe, Book, Plot))]
struct Survey {
    atlas: Atlas,
}

fn survey(atlas: Atlas) -> World<Survey> {
    World::new(Survey { atlas })
}

/// Numbers that do not compress.
fn noise(count: usize) -> Vec<u64> {
    let mut random = fastrand::Rng::with_seed(count as u64);
    (0..count).map(|_| random.u64(..)).collect()
}

fn with_heights(count: usize) -> World<Survey> {
    survey(Atlas {
        heights: noise(count),
        ..Atlas::default()
    })
}

#[track_caller]
fn assert_light(make: impl FnOnce() -> World<Survey>) {
    // The shapes are found once in a process.
    bytes_of(&with_heights(0));
    let (world, heap) = held_by(make);
    assert!(heap > 3 * FIXED, "the world is too small to tell");
    let folder = scratch();
    let path = folder.path().join("survey.save");
    let ((), save) = peak_of(|| world.save(&path).unwrap());
    let ((), save_to) = peak_of(|| world.save_to(io::sink()).unwrap());
    let (loaded, load) = peak_of(|| World::<Survey>::load(&path).unwrap());
    println!("{heap} bytes of world: {save} to save, {load} to load");
    assert!(save.max(save_to) < heap + FIXED);
    // The packed values, and the new world, whose vectors have doubled as serde filled them.
    assert!(load < 3 * heap + FIXED);
    assert_eq!(loaded.checksum().unwrap(), world.checksum().unwrap());
}

#[test]
fn many_small_entities() {
    assert_light(|| {
        let mut world = with_heights(0);
        let spots = noise(50_000).into_iter().map(|n| Spot(n as u32, 0));
        world.spawner::<dyn Thing>().spawn_batch(spots);
        world
    });
}

#[test]
fn large_vectors_in_components() {
    for (rows, count) in [(140, 1000), (1, 140_000)] {
        assert_light(|| {
            let mut world = with_heights(0);
            let samples = (0..rows).map(|row| Samples(noise(count + row)));
            world.spawner::<dyn Probe>().spawn_batch(samples);
            world
        });
    }
}

#[test]
fn columns_that_are_larger_packed_than_in_memory() {
    let mut world = with_heights(0);
    let layers = |row: usize| {
        (row != 3).then(|| Layers(vec![[Soil::Clay, Soil::Sand][row % 2].clone(); 4000]))
    };
    let plots = (0..60).map(|row| (layers(row), Spot(row as u32, 0)));
    world.spawner::<dyn Plot>().spawn_batch(plots);
    let scroll = |row: u32| Scroll(Pages(vec![row.to_string().into(); 100]));
    let books = (0..60).map(|row| (None::<Pages>, Some(scroll(row))));
    world.spawner::<dyn Book>().spawn_batch(books);

    let content = content(&bytes_of(&world));
    let ((), save) = peak_of(|| world.save_to(io::sink()).unwrap());
    assert!(content.len() > 2 * FIXED && save < FIXED, "{save} bytes");
    // The world's checksum is made from a frame that holds every column.
    assert_eq!(checksum(&content), world.checksum().unwrap());
    let full = world.save_to(&mut [0; 100][..]);
    assert_fails(full, ErrorKind::Io(io::ErrorKind::WriteZero), &[]);
}

#[test]
fn one_large_resource() {
    assert_light(|| with_heights(140_000));
    assert_light(|| {
        survey(Atlas {
            legend: Some(Legend(1, "x".repeat(1 << 20)).into()),
            regions: [(1, Samples(noise(70_000))), (2, Samples(noise(9)))].into(),
            ..Atlas::default()
        })
    });
}

#[test]
fn a_world_past_the_limit_is_refused_before_the_memory_is_taken() {
    let page: Arc<str> = "x".repeat(1 << 20).into();
    let pages = |count| Pages(vec![page.clone(); count]);
    let library = |in_atlas, books: Vec<(Option<Pages>, Option<Scroll>)>| {
        let mut world = survey(Atlas {
            pages: pages(in_atlas).0,
            ..Atlas::default()
        });
        world.spawner::<dyn Book>().spawn_batch(books);
        world
    };
    bytes_of(&with_heights(0));
    for world in [
        library(0, (0..2100).map(|_| (Some(pages(1)), None)).collect()),
        library(0, vec![(Some(pages(2100)), None)]),
        library(0, vec![(None, Some(Scroll(pages(2100))))]),
        library(2100, vec![]),
        library(700, vec![(Some(pages(700)), Some(Scroll(pages(700))))]),
    ] {
        let mut history = History::in_memory().unwrap();
        let (results, peak) = peak_of(|| [world.save_to(io::sink()), history.record(&world)]);
        for result in results {
            assert_fails(result, ErrorKind::Limit, &["limit of 2 GiB"]);
        }
        assert!(peak < FIXED, "{peak} bytes");
    }
}

#[test]
fn blocks_that_are_missing_repeated_or_out_of_order_are_refused() {
    let file = bytes_of(&with_heights(28_000));
    let (header, blocks) = blocks(&file);
    let load = |order: &[usize]| {
        let body = order.iter().flat_map(|&at| blocks[at]);
        World::<Survey>::load_from(&Vec::from_iter(header.iter().chain(body).copied())[..])
    };
    load(&[0, 1, 2, 3]).unwrap();
    assert_fails(load(&[0, 1, 2]), ErrorKind::Damaged, &["truncated"]);
    for order in [&[0, 2, 1, 3][..], &[0, 1, 1, 3], &[0, 1, 2, 3, 3]] {
        assert_fails(load(order), ErrorKind::Damaged, &["changed"]);
    }
}

/// Takes all that it is given, and fails at one call.
struct Failing {
    taken: Vec<u8>,
    calls_left: usize,
}

impl Failing {
    fn call(&mut self) -> io::Result<()> {
        let left = self.calls_left.checked_sub(1);
        self.calls_left = left.ok_or(io::ErrorKind::StorageFull)?;
        Ok(())
    }
}

impl Write for Failing {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.call().and_then(|()| self.taken.write(bytes))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.call()
    }
}

#[test]
fn what_a_failed_writer_has_taken_does_not_load() {
    let world = with_heights(20_000);
    // The header, two blocks, a flush and the last block.
    for calls_left in 0..5 {
        let taken = Vec::new();
        let mut writer = Failing { taken, calls_left };
        let full = ErrorKind::Io(io::ErrorKind::StorageFull);
        assert_fails(world.save_to(&mut writer), full, &[]);
        let loaded = World::<Survey>::load_from(&writer.taken[..]);
        assert_fails(loaded, ErrorKind::Damaged, &["truncated"]);
    }
}
