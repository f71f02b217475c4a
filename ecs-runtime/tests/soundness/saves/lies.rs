//! Saves whose checksum is right and whose contents are not.

use ciborium::Value;
use ecs_runtime::history::{Error, ErrorKind};
use ecs_runtime::prelude::*;

use super::forge::{find, rewritten, set};
use super::hoard::{self, Chest, Hoard, bytes_of, describe, go_on};
use crate::scaled;

/// In an id, the last generation that a slot can have.
const LAST_GENERATION: u64 = ((1 << 20) - 2) << 32;
const MAX_COUNTER: u64 = 1 << 62;

type Lie<'a> = &'a dyn Fn(&mut Value);

fn load(save: &[u8], lie: Lie<'_>) -> Result<World<Hoard>, Error> {
    World::load_from(&rewritten(save, lie)[..])
}

fn number(save: &mut Value, path: &str) -> u64 {
    let number = find(save, path).and_then(|node| node.as_integer());
    number.expect(path).try_into().unwrap()
}

fn copy(save: &mut Value, from: &str, to: &str) {
    let value = find(save, from).expect(from).clone();
    set(save, to, value);
}

fn list<'a>(save: &'a mut Value, path: &str) -> &'a mut Vec<Value> {
    find(save, path).and_then(Value::as_array_mut).expect(path)
}

fn bytes<'a>(save: &'a mut Value, path: &str) -> &'a mut Vec<u8> {
    find(save, path).and_then(Value::as_bytes_mut).expect(path)
}

#[track_caller]
fn assert_refused(words: &str, lies: &[Lie<'_>]) {
    let ledger = hoard::new_ledger();
    let save = bytes_of(&hoard::at(3));
    for (at, lie) in lies.iter().enumerate() {
        let Err(error) = load(&save, lie) else {
            panic!("lie {at} was believed")
        };
        assert_eq!(error.kind(), ErrorKind::Damaged, "lie {at}: {error}");
        assert!(error.to_string().contains(words), "lie {at}: {error}");
        assert_eq!(ledger.alive(), 0);
    }
}

#[test]
fn ids_and_free_lists_that_contradict_each_other_are_refused() {
    assert_refused(
        "ids contradict each other",
        &[
            &|save| copy(save, "tables.0.ids.0", "tables.0.ids.1"),
            &|save| copy(save, "tables.0.ids.0", "tables.1.ids.0"),
            &|save| copy(save, "tables.0.ids.0", "state.slots.free.0"),
            &|save| copy(save, "state.slots.free.0", "state.slots.free.1"),
            &|save| set(save, "tables.0.ids.0", u32::MAX),
            &|save| set(save, "state.slots.free.0", u32::MAX),
            &|save| list(save, "state.slots.free").clear(),
            &|save| list(save, "state.slots.retired").push(1.into()),
            &|save| list(save, "state.slots.retired").push(u32::MAX.into()),
        ],
    );
    assert_refused(
        "id is out of range",
        &[&|save| set(save, "tables.0.ids.0", u64::MAX), &|save| {
            set(save, "state.slots.free.0", LAST_GENERATION + (1 << 32))
        }],
    );
}

#[test]
fn counts_that_do_not_match_what_they_count_are_refused() {
    assert_refused(
        "do not match",
        &[
            &|save| set(save, "tables.0.active", u32::MAX),
            &|save| drop(list(save, "tables.0.columns").pop()),
            &|save| drop(list(save, "tables").pop()),
            &|save| bytes(save, "state.stamps.0.added").truncate(8),
            &|save| bytes(save, "state.stamps.0.changed").extend([0; 8]),
        ],
    );
    assert_refused(
        "ends early",
        &[
            &|save| bytes(save, "tables.0.columns.0").truncate(5),
            &|save| bytes(save, "tables.0.columns.5").clear(),
            &|save| set(save, "state.channels.0.pending.count", u32::MAX),
        ],
    );
    assert_refused(
        "more than one value",
        &[&|save| {
            set(save, "state.resources.0.count", 2);
            bytes(save, "state.resources.0.bytes").extend([0; 4]);
        }],
    );
    assert_refused(
        "past the end of its messages",
        &[
            &|save| set(save, "state.channels.0.readers.0.read", 99),
            &|save| set(save, "state.channels.1.readers.0.read", u32::MAX),
            &|save| set(save, "state.channels.0.earlier", 99),
        ],
    );
}

#[test]
fn counters_that_could_overflow_and_stamps_from_the_future_are_refused() {
    assert_refused(
        "counter is out of range",
        &[
            &|save| set(save, "state.tick", u64::MAX),
            &|save| set(save, "state.clock", MAX_COUNTER + 1),
            &|save| set(save, "state.channels.0.readers.0.lost", u64::MAX),
        ],
    );
    assert_refused(
        "later than the world's clock",
        &[
            &|save| set(save, "state.clock", 0),
            &|save| set(save, "state.host_seen", u64::MAX),
            &|save| set(save, "state.systems.0.seen", 1000),
            &|save| bytes(save, "state.stamps.0.added").fill(0xff),
            &|save| bytes(save, "state.stamps.0.changed")[1] = 1,
        ],
    );
}

#[test]
fn a_world_at_the_end_of_its_generations_and_counters_goes_on() {
    let ledger = hoard::new_ledger();
    let mut world = load(&bytes_of(&hoard::at(3)), &|save| {
        for path in ["tables.0.ids", "state.slots.free"] {
            for id in list(save, path) {
                *id = (u64::try_from(id.as_integer().unwrap()).unwrap() % (1 << 32)
                    + LAST_GENERATION)
                    .into();
            }
        }
        set(save, "state.tick", MAX_COUNTER - 100);
        set(save, "state.clock", MAX_COUNTER - 1000);
    })
    .unwrap();
    let old: Vec<_> = world.query::<dyn Chest, Entity>().iter().collect();
    old.iter().for_each(|&chest| world.despawn(chest).unwrap());
    for _ in 0..scaled(4, 1) {
        go_on(&mut world);
        world = load(&bytes_of(&world), &|save| {
            assert!(list(save, "state.slots.retired").len() >= old.len());
        })
        .unwrap();
        describe(&world);
        assert!(old.iter().all(|chest| !world.contains(chest.erase())));
    }
    drop(world);
    assert_eq!(ledger.alive(), 0);
}

/// The path of each number in the tree.
fn numbers(node: &Value, path: &str, found: &mut Vec<String>) {
    match node {
        Value::Integer(_) => found.push(path[1..].into()),
        Value::Array(items) => (items.iter().enumerate())
            .for_each(|(at, item)| numbers(item, &format!("{path}.{at}"), found)),
        Value::Map(entries) => entries.iter().for_each(|(key, value)| {
            numbers(value, &format!("{path}.{}", key.as_text().unwrap()), found);
        }),
        _ => {}
    }
}

#[test]
fn any_wrong_number_gives_an_error_or_a_world_that_goes_on() {
    let ledger = hoard::new_ledger();
    let (save, mut paths) = (bytes_of(&hoard::at(3)), Vec::new());
    rewritten(&save, |save| numbers(save, "", &mut paths));
    let changes: [fn(u64) -> u64; 5] = [
        |_| 0,
        |old| old + 1,
        |old| old.wrapping_sub(1),
        |old| old | LAST_GENERATION,
        |_| MAX_COUNTER,
    ];
    let lies = paths
        .iter()
        .flat_map(|path| changes.map(|change| (path, change)));
    let mut outcomes = [0, 0];
    for (path, change) in lies.step_by(scaled(1, 23)) {
        let loaded = load(&save, &|save| {
            let old = number(save, path);
            set(save, path, change(old));
        });
        outcomes[usize::from(loaded.is_ok())] += 1;
        if let Ok(mut world) = loaded {
            go_on(&mut world);
            go_on(&mut world);
            describe(&world);
        }
        assert_eq!(ledger.alive(), 0, "{path}");
    }
    assert!(outcomes[0] > 0 && outcomes[1] > 0, "{outcomes:?}");
}
