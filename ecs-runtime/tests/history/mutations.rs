//! Damaged files get errors: never a panic, an abort or a hang.

use std::fs;
use std::io::{self, Read};
use std::path::Path;

use ciborium::Value;
use ecs_runtime::history::{Error, ErrorKind, History};
use ecs_runtime::prelude::*;

use crate::forge::{edited, sealed};
use crate::space::{self, Placed, Ship, Space};
use crate::support::{
    assert_fails, assert_passes, bytes_of, child, child_folder, draw, files_of, scratch,
};

fn load(bytes: &[u8]) -> Result<World<Space>, Error> {
    World::load_from(bytes)
}

/// `HISTORY_MUTATIONS=100` makes the seeded tests a hundred times as long.
fn effort() -> usize {
    std::env::var("HISTORY_MUTATIONS").map_or(1, |factor| factor.parse().unwrap())
}

/// Runs the body in a process that has 1 GiB of memory and a minute of CPU.
pub fn capped(test: &str, body: impl FnOnce(&Path)) {
    if let Some(folder) = child_folder() {
        return body(&folder);
    }
    let folder = scratch();
    // AddressSanitizer reserves terabytes of addresses, and is given a cap in its options.
    let limits = match std::env::var_os("ASAN_OPTIONS") {
        Some(_) => format!("ulimit -t {}", 300 * effort()),
        None => format!("ulimit -v 1048576; ulimit -t {}", 60 * effort()),
    };
    let limits = if cfg!(target_os = "linux") {
        &limits
    } else {
        ""
    };
    assert_passes(child(test, folder.path(), limits));
}

fn mutate_bytes(bytes: &mut Vec<u8>, seed: &mut u64) {
    let at = draw(seed, bytes.len().max(1));
    match draw(seed, 5) {
        _ if bytes.is_empty() => bytes.push(1),
        0 => bytes.truncate(at),
        1 => bytes.insert(at, draw(seed, 256) as u8),
        2 => bytes[at] = if bytes[at] == 0xff { 0 } else { 0xff },
        _ => bytes[at] ^= 1 << draw(seed, 8),
    }
}

/// Changes one node, so that the result is still CBOR and reaches the checks behind the parser.
fn mutate_tree(value: &mut Value, seed: &mut u64) {
    let descend = draw(seed, 12) > 0;
    match value {
        Value::Map(entries) if !entries.is_empty() => {
            let at = draw(seed, entries.len());
            mutate_tree(&mut entries[at].1, seed);
        }
        Value::Array(items) if !items.is_empty() => {
            let at = draw(seed, items.len());
            match draw(seed, 3) {
                _ if descend => mutate_tree(&mut items[at], seed),
                0 => drop(items.remove(at)),
                1 => items.push(items[at].clone()),
                _ => items.swap(0, at),
            }
        }
        Value::Integer(number) => {
            let old = u64::try_from(*number).unwrap();
            let choices = [
                0,
                old.wrapping_add(1),
                old.wrapping_sub(1),
                old ^ 1 << draw(seed, 64),
                u32::MAX.into(),
                u64::MAX,
            ];
            *value = choices[draw(seed, choices.len())].into();
        }
        Value::Bytes(bytes) => mutate_bytes(bytes, seed),
        Value::Bool(flag) => *flag = !*flag,
        _ => {
            let words = [
                "Unit", "U8", "U64", "Text", "Cbor", "Wrapped", "ship", "wreck", "hull", "../x", "",
            ];
            *value = words[draw(seed, words.len())].into();
        }
    }
}

fn forged(file: &[u8], seed: &mut u64) -> Vec<u8> {
    edited(file, |plain| {
        if draw(seed, 4) == 0 {
            return mutate_bytes(plain, seed);
        }
        let mut tree: Value = ciborium::from_reader(&plain[..]).unwrap();
        mutate_tree(&mut tree, seed);
        plain.clear();
        ciborium::into_writer(&tree, plain).unwrap();
    })
}

#[test]
fn every_truncation_and_every_changed_byte_of_a_save_is_refused() {
    let version_1 = include_bytes!("version-1/space.save").to_vec();
    let files = [version_1, bytes_of(&space::at(12))];
    for (bytes, at) in (files.iter()).flat_map(|bytes| (0..bytes.len()).map(move |at| (bytes, at)))
    {
        assert_fails(load(&bytes[..at]), ErrorKind::Damaged, &["truncated"]);
        let mut changed = bytes.clone();
        changed[at] ^= 0x10;
        assert!(load(&changed).is_err());
    }
}

#[test]
fn other_files_newer_versions_and_oversized_files_are_refused_from_the_header() {
    assert_fails(
        load(b"{\"json\": true}"),
        ErrorKind::Damaged,
        &["not a save"],
    );
    let bytes = bytes_of(&space::new());
    let endless = |header: &[u8]| World::<Space>::load_from(header.chain(io::repeat(0)));
    assert_fails(
        endless(b"ECS-SAVE\x03"),
        ErrorKind::NewerFormat,
        &["version 3", "up to 2"],
    );
    let oversized = [&bytes[..12], &(4_u64 << 30).to_le_bytes()].concat();
    assert_fails(endless(&oversized), ErrorKind::Limit, &["limit of 3 GiB"]);
    assert_fails(endless(&bytes), ErrorKind::Damaged, &["changed"]);
    let two_gib_from_nothing = [0x80, 0x80, 0x80, 0x80, 0x08];
    assert_fails(
        load(&sealed(&bytes, &two_gib_from_nothing)),
        ErrorKind::Damaged,
        &["claims more"],
    );
    let missing = World::<Space>::load("no such.save");
    assert_fails(
        missing,
        ErrorKind::Io(io::ErrorKind::NotFound),
        &["no such.save"],
    );
}

#[test]
fn a_mutated_save_with_a_right_checksum_is_an_error_or_a_usable_world() {
    capped(
        "mutations::a_mutated_save_with_a_right_checksum_is_an_error_or_a_usable_world",
        |_| {
            let bytes = bytes_of(&space::at(19));
            let (mut seed, mut loaded, rounds) = (2, 0, 2000 * effort());
            for _ in 0..rounds {
                if let Ok(mut world) = load(&forged(&bytes, &mut seed)) {
                    space::run(&mut world, 4);
                    space::describe(&world);
                    load(&bytes_of(&world))
                        .map(drop)
                        .or_else(|error| match error.kind() {
                            ErrorKind::Limit => Ok(()),
                            _ => Err(error),
                        })
                        .unwrap();
                    loaded += 1;
                }
            }
            assert!(
                (rounds / 20..rounds * 3 / 4).contains(&loaded),
                "{loaded} of {rounds} loaded"
            );
        },
    );
}

fn read_all(folder: &Path) -> Result<(), Error> {
    let history = History::<Space>::open(folder)?;
    let batches = history
        .batches::<dyn Placed>(..)
        .and(history.batches::<dyn Ship>(..));
    let mut world = history.restore(15)?;
    if let Some(ship) = world.query::<dyn Ship, Entity>().iter().next() {
        history.life::<space::Callsign>(ship, ..)?;
    }
    space::run(&mut world, 2);
    batches.map(drop)
}

#[test]
fn mutated_history_files_are_errors() {
    capped("mutations::mutated_history_files_are_errors", |folder| {
        let mut history = History::to_folder(folder).unwrap();
        space::record(&mut history, &mut space::at(12), 3);
        drop(history);
        read_all(folder).unwrap();
        let mut seed = 3;
        for (name, original) in files_of(folder)
            .into_iter()
            .filter(|file| !file.1.is_empty())
        {
            let path = folder.join(&name);
            for _ in 0..100 * effort() {
                let mut bytes = original.clone();
                mutate_bytes(&mut bytes, &mut seed);
                fs::write(&path, bytes).unwrap();
                let error = read_all(folder).unwrap_err().to_string();
                assert!(error.contains(name.to_str().unwrap()), "{error}");
            }
            if name.starts_with("_ticks") {
                for _ in 0..500 * effort() {
                    fs::write(&path, forged(&original, &mut seed)).unwrap();
                    let _ = read_all(folder);
                }
            }
            fs::write(&path, original).unwrap();
        }
    });
}
