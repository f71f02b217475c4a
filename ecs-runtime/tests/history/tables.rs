//! What is recorded, and how it reads.

use arrow_array::RecordBatch;
use arrow_array::cast::AsArray;
use arrow_array::types::{Float32Type, UInt64Type};
use ecs_runtime::history::{ErrorKind, History, arrow_array};
use ecs_runtime::prelude::*;

use crate::space::{
    self, Callsign, Cargo, Frozen, Hull, Placed, Position, Ship, Space, Wreck, record,
};
use crate::support::{assert_fails, files_of, scratch};

/// The columns' names, with `?` after those that are nullable.
pub fn columns(batch: &RecordBatch) -> String {
    let name = |field: &std::sync::Arc<_>| {
        let field: &ecs_runtime::history::arrow_schema::Field = field;
        format!(
            "{}{}",
            field.name(),
            if field.is_nullable() { "?" } else { "" }
        )
    };
    batch
        .schema()
        .fields()
        .iter()
        .map(name)
        .collect::<Vec<_>>()
        .join(" ")
}

fn numbers(batch: &RecordBatch, column: &str) -> Vec<u64> {
    batch[column].as_primitive::<UInt64Type>().values().to_vec()
}

fn flags(batch: &RecordBatch, column: &str) -> Vec<bool> {
    batch[column].as_boolean().values().iter().collect()
}

#[test]
fn columns_are_named_after_components_and_presence_is_explicit() {
    let mut world = space::new();
    let place = Position { x: 1.0, y: 2.0 };
    world.spawner::<dyn Ship>().spawn((place, Hull(5), Frozen));
    world
        .spawner::<dyn Ship>()
        .spawn((place, Hull(6), Callsign("Kestrel".into())));
    let mut history = History::in_memory().unwrap();
    history.record(&world).unwrap();

    let [batch] = &history.batches::<dyn Ship>(..).unwrap()[..] else {
        panic!("one batch")
    };
    assert_eq!(
        columns(batch),
        "entity_id tick is_active callsign__present callsign__value? frozen__present hull__value \
         position__x position__y target__present target__value? archetype"
    );
    assert_eq!(flags(batch, "frozen__present"), [true, false]);
    let callsigns: Vec<_> = batch["callsign__value"].as_string::<i32>().iter().collect();
    assert_eq!(callsigns, [None, Some("Kestrel")]);
    assert_eq!(
        batch["position__y"].as_primitive::<Float32Type>().values(),
        &[2.0, 2.0]
    );
}

#[test]
fn each_departure_gets_one_last_row_even_across_a_restart() {
    let folder = scratch();
    let mut world = space::new();
    let mut before: Vec<u64> = Vec::new();
    let mut departures = 0;
    for _ in 0..4 {
        let mut history = History::to_folder(folder.path()).unwrap();
        for _ in 0..8 {
            record(&mut history, &mut world, 1);
            let live: Vec<_> = world
                .query::<dyn Ship, Entity>()
                .iter()
                .map(|ship| ship.id())
                .collect();
            let gone: Vec<_> = before
                .iter()
                .copied()
                .filter(|id| !live.contains(id))
                .collect();
            let batch = &history.batches::<dyn Ship>(world.ticks()..).unwrap()[0];
            assert_eq!(numbers(batch, "entity_id"), [&live[..], &gone].concat());
            assert_eq!(
                flags(batch, "is_active"),
                [vec![true; live.len()], vec![false; gone.len()]].concat()
            );
            departures += gone.len();
            before = live;
        }
    }
    assert!(departures > 10);
}

#[test]
fn an_abstract_archetype_reads_as_the_union_of_its_tables() {
    let mut history = History::in_memory().unwrap();
    let mut world = space::new();
    record(&mut history, &mut world, 30);
    let batches = history.batches::<dyn Placed>(28..30).unwrap();
    let mut found = Vec::new();
    for batch in &batches {
        assert_eq!(
            columns(batch),
            "entity_id tick is_active position__x position__y archetype"
        );
        let rows = numbers(batch, "tick")
            .into_iter()
            .zip(numbers(batch, "entity_id"));
        found.extend(
            rows.zip(flags(batch, "is_active"))
                .filter(|row| row.1)
                .map(|row| row.0),
        );
    }
    let live = |tick| -> Vec<_> {
        space::at(tick)
            .query::<dyn Placed, Entity>()
            .iter()
            .map(|entity| (tick, entity.id()))
            .collect()
    };
    assert_eq!(found, [live(28), live(29)].concat());
    let names: Vec<_> = batches
        .iter()
        .map(|batch| batch["archetype"].as_string::<i32>().value(0))
        .collect();
    assert_eq!(names, ["ship", "wreck", "ship", "wreck"]);
    assert!(history.batches::<dyn Placed>(..0).unwrap().is_empty());
    assert_eq!(
        columns(&history.batches::<AnyArchetype>(30..).unwrap()[0]),
        "entity_id tick is_active archetype"
    );
}

#[test]
fn a_life_follows_an_entity_through_conversion_to_its_end() {
    let folder = scratch();
    let mut history = History::to_folder(folder.path()).unwrap();
    let mut world = space::new();
    let ship = world
        .spawner::<dyn Ship>()
        .spawn((Position { x: 0.0, y: 0.0 }, Hull(9)));
    history.record(&world).unwrap();
    space::run(&mut world, 1);
    world.insert(ship, Frozen).unwrap();
    history.record(&world).unwrap();
    history.flush().unwrap();
    space::run(&mut world, 1);
    let wreck = world
        .spawner::<dyn Wreck>()
        .convert(ship, Cargo::Empty)
        .unwrap();
    history.record(&world).unwrap();
    world.despawn(wreck).unwrap();
    record(&mut history, &mut world, 2);

    let life = history.life::<Hull>(ship, ..).unwrap();
    let life: Vec<_> = life
        .iter()
        .map(|at| (at.tick, &*at.archetype, at.is_active, at.value.as_ref()))
        .collect();
    let hull = Some(&Hull(9));
    assert_eq!(
        life,
        [
            (0, "ship", true, hull),
            (1, "ship", true, hull),
            (2, "ship", false, hull),
            (2, "wreck", true, None),
            (3, "wreck", false, None)
        ]
    );
    let frozen = history.life::<Frozen>(ship.erase(), 0..=1).unwrap();
    assert_eq!(
        frozen.into_iter().map(|at| at.value).collect::<Vec<_>>(),
        [None, Some(Frozen)]
    );
}

#[test]
fn every_nth_tick_is_kept_within_the_window() {
    let mut history = History::in_memory().unwrap().every(5).window(3);
    record(&mut history, &mut space::new(), 27);
    assert_eq!(history.ticks().unwrap(), [15, 20, 25]);
    assert_fails(
        history.restore(10),
        ErrorKind::Tick,
        &["tick 15 to tick 25"],
    );
    space::assert_continues(history.restore(15).unwrap(), 15, 5);
}

#[test]
fn a_folder_only_grows_and_flushes_by_itself() {
    let folder = scratch();
    let mut history = History::to_folder(folder.path()).unwrap();
    let mut world = space::new();
    record(&mut history, &mut world, 2);
    history.flush().unwrap();
    let before = files_of(folder.path());
    let names: Vec<_> = before
        .keys()
        .map(|path| path.to_str().unwrap().replace('\\', "/"))
        .collect();
    let segment = "0000000001-0000000002";
    let table = |name| format!("{name}/{segment}.parquet");
    assert_eq!(
        names,
        [
            "_lock".into(),
            format!("_ticks/{segment}"),
            table("ship"),
            table("wreck")
        ]
    );

    record(&mut history, &mut world, 1025);
    let after = files_of(folder.path());
    assert!(before.iter().all(|(path, bytes)| after[path] == *bytes));
    let mut reader = History::<Space>::open(folder.path()).unwrap();
    assert_eq!(reader.last_tick().unwrap(), Some(1026));
    assert_fails(reader.record(&world), ErrorKind::Locked, &["reading"]);
}

#[test]
fn large_ticks_flush_by_their_size() {
    #[derive(Component, serde::Serialize, serde::Deserialize)]
    struct Text(String);
    #[archetype]
    trait Book {
        fn text(&self) -> &Text;
    }
    #[manifest(archetypes(Book))]
    struct Library;

    let folder = scratch();
    let mut history = History::to_folder(folder.path()).unwrap();
    let reader = History::<Library>::open(folder.path()).unwrap();
    let mut world = World::new(Library);
    world
        .spawner::<dyn Book>()
        .spawn(Text("a".repeat(12 << 20)));
    for flushed in [None, None, Some(2)] {
        world.tick().unwrap();
        history.record(&world).unwrap();
        assert_eq!(reader.last_tick().unwrap(), flushed);
    }
}
