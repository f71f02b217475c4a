//! Every sort of serde type survives a save, memory and Parquet.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::fmt::Debug;
use std::num::NonZeroU32;
use std::time::Duration;

use ecs_runtime::history::{ErrorKind, History};
use ecs_runtime::prelude::*;
use serde::ser::SerializeStruct;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::support::{assert_fails, bytes_of, scratch};
use crate::tables::columns;

/// Stores the values as a required and an optional component, and as a resource, and reads them
/// back by every route. Gives the columns of the required one.
macro_rules! round_trip {
    ($type:ty, $values:expr) => {{
        #[derive(Component, Serialize, Deserialize, Debug)]
        struct A($type);
        #[derive(Component, Serialize, Deserialize, Debug)]
        struct B($type);
        #[derive(Resource, Serialize, Deserialize, Debug)]
        struct All(Vec<$type>);
        #[archetype]
        trait Holder {
            fn a(&self) -> &A;
            fn b(&self) -> Option<&B>;
        }
        #[manifest(archetypes(Holder), systems())]
        struct Shelf {
            all: All,
        }

        let describe = |world: &World<Shelf>| {
            let rows: Vec<_> = world
                .query::<dyn Holder, (&A, Option<&B>)>()
                .iter()
                .collect();
            format!("{rows:?} {:?}", world.resources().all)
        };
        let values: Vec<$type> = $values.into();
        let mut world = World::new(Shelf {
            all: All(values.clone()),
        });
        for value in values {
            world.spawner::<dyn Holder>().spawn(A(value.clone()));
            world
                .spawner::<dyn Holder>()
                .spawn((A(value.clone()), B(value)));
        }
        let folder = scratch();
        let mut history = History::to_folder(folder.path()).unwrap();
        history.record(&world).unwrap();
        assert_eq!(describe(&history.restore(0).unwrap()), describe(&world));
        history.flush().unwrap();
        let restored = history.restore(0).unwrap();
        assert_eq!(describe(&restored), describe(&world));
        assert_eq!(bytes_of(&restored), bytes_of(&world));
        assert_eq!(
            describe(&World::load_from(&bytes_of(&world)[..]).unwrap()),
            describe(&world)
        );
        let columns = columns(&history.batches::<dyn Holder>(..).unwrap()[0]);
        columns
            .split(' ')
            .filter_map(|name| name.strip_prefix("a__"))
            .collect::<Vec<_>>()
            .join(" ")
    }};
}

#[derive(Serialize, Deserialize, Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Mood {
    Calm,
    #[serde(skip)]
    #[expect(dead_code)]
    Unsaid,
    #[serde(alias = "Angry")]
    Cross,
}

#[derive(Serialize, Deserialize, Clone, Debug)]
enum Order {
    Wait,
    Say(Option<String>),
    Go(i16, Mood),
    Pick { from: Vec<Result<u8, Mood>> },
    Nothing {},
}

#[derive(Serialize, Deserialize, Clone, Debug)]
#[expect(clippy::type_complexity)]
struct Everything {
    signed: (i8, i16, i32, i64, i128),
    unsigned: (u8, u16, u32, u64, u128),
    floats: (f32, f64),
    text: (String, char, std::ffi::CString),
    options: (Option<Option<u8>>, Option<()>, Option<Mood>),
    orders: Vec<Vec<Option<Order>>>,
    maps: (
        BTreeMap<String, Mood>,
        BTreeMap<(i8, i8), Vec<bool>>,
        BTreeMap<Option<u8>, ()>,
    ),
    std: (Duration, NonZeroU32, std::net::IpAddr, [u8; 0]),
}

#[test]
fn numbers_text_bytes_lists_structs_enums_and_maps() {
    let full = Everything {
        signed: (i8::MIN, i16::MIN, i32::MIN, i64::MIN, i128::MIN),
        unsigned: (u8::MAX, u16::MAX, u32::MAX, u64::MAX, u128::MAX),
        floats: (f32::from_bits(0x7fc0_1234), -0.0),
        text: ("naïve\r\n\0".into(), '🚀', c"\xff\x01".into()),
        options: (Some(None), Some(()), Some(Mood::Cross)),
        orders: vec![
            vec![],
            vec![
                None,
                Some(Order::Wait),
                Some(Order::Say(None)),
                Some(Order::Say(Some("hi".into()))),
            ],
            vec![Some(Order::Go(-3, Mood::Calm)), Some(Order::Nothing {})],
            vec![Some(Order::Pick {
                from: vec![Ok(1), Err(Mood::Cross)],
            })],
        ],
        maps: (
            [("a".into(), Mood::Cross)].into(),
            [((1, -1), vec![true])].into(),
            [(None, ())].into(),
        ),
        std: (
            Duration::new(5, 6),
            NonZeroU32::MAX,
            [10, 0, 0, 1].into(),
            [],
        ),
    };
    let empty = Everything {
        floats: (0.0, f64::INFINITY),
        text: Default::default(),
        options: (None, None, None),
        orders: vec![],
        maps: Default::default(),
        ..full.clone()
    };
    let columns = round_trip!(Everything, [full, empty]);
    assert_eq!(
        columns,
        "signed unsigned floats text options orders maps std"
    );
}

#[test]
fn components_that_are_not_structs() {
    assert_eq!(
        round_trip!(Option<Option<u8>>, [None, Some(None), Some(Some(0))]),
        "value?"
    );
    assert_eq!(
        round_trip!((bool, Mood), [(true, Mood::Cross), (false, Mood::Calm)]),
        "0 1"
    );
}

#[derive(Serialize, Deserialize, Clone, Debug, Default)]
struct Terse {
    #[serde(skip_serializing_if = "Option::is_none", alias = "alias")]
    name: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    items: Vec<u8>,
    #[serde(skip)]
    _cache: u8,
}

#[test]
fn skipped_fields() {
    let full = Terse {
        name: Some("x".into()),
        items: vec![1],
        _cache: 0,
    };
    assert_eq!(round_trip!(Terse, [Terse::default(), full]), "name? items?");
}

#[derive(Serialize, Deserialize, Clone, Debug)]
#[serde(untagged)]
enum Loose {
    Number(f32),
    Many(BTreeMap<u8, Loose>),
}

#[derive(Serialize, Deserialize, Clone, Debug)]
enum Tree {
    Leaf,
    Fork(Box<Tree>, Box<Tree>),
}

#[test]
fn types_with_no_fixed_shape_are_stored_as_cbor() {
    let many = Loose::Many([(1, Loose::Number(f32::INFINITY))].into());
    assert_eq!(round_trip!(Loose, [Loose::Number(0.1), many]), "cbor");
    assert_eq!(
        round_trip!(Tree, [Tree::Fork(Tree::Leaf.into(), Tree::Leaf.into())]),
        "cbor"
    );
}

#[derive(Serialize, Deserialize, Clone, Debug)]
struct Gear {
    #[serde(default = "usual", skip_serializing_if = "is_usual")]
    held: Option<Mood>,
}

fn usual() -> Option<Mood> {
    Some(Mood::Cross)
}

fn is_usual(held: &Option<Mood>) -> bool {
    *held == usual()
}

#[test]
fn a_field_that_is_skipped_at_its_default() {
    let values = [usual(), None, Some(Mood::Calm)].map(|held| Gear { held });
    assert_eq!(round_trip!(Gear, values), "held?");
}

/// No sample shows the field that it writes for a high limit.
#[derive(Component, Deserialize, Debug, PartialEq)]
struct Speed {
    limit: Limit,
}

#[derive(Serialize, Deserialize, Debug, PartialEq)]
#[serde(try_from = "u8")]
struct Limit(u8);

impl TryFrom<u8> for Limit {
    type Error = &'static str;

    fn try_from(limit: u8) -> Result<Self, Self::Error> {
        (limit < 200).then_some(Self(limit)).ok_or("too fast")
    }
}

impl Serialize for Speed {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut fields = serializer.serialize_struct("Speed", 1)?;
        fields.serialize_field("limit", &self.limit)?;
        if self.limit.0 > 100 {
            fields.serialize_field("warning", "fast")?;
        }
        fields.end()
    }
}

#[derive(Component, Serialize, Deserialize)]
struct Boot {
    #[serde(skip_serializing_if = "Vec::is_empty", deserialize_with = "count")]
    bags: Vec<u8>,
}

thread_local! {
    static BOOTS_READ: Cell<usize> = const { Cell::new(0) };
}

fn count<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<u8>, D::Error> {
    BOOTS_READ.set(BOOTS_READ.get() + 1);
    Vec::deserialize(deserializer)
}

#[derive(Component, Resource, Default, Debug, PartialEq)]
#[history(transient)]
struct Cache(u8);

#[derive(Component, Serialize, Deserialize)]
struct Plan(Tree);

#[archetype]
trait Car {
    fn speed(&self) -> Option<&Speed>;
    fn boot(&self) -> Option<&Boot>;
    fn cache(&self) -> Option<&Cache>;
    fn plan(&self) -> Option<&Plan>;
}

#[manifest(archetypes(Car), systems())]
struct Road {
    cache: Cache,
}

#[test]
fn a_value_that_strays_from_its_columns_is_saved_and_recorded() {
    let speed = |limit| Speed {
        limit: Limit(limit),
    };
    let mut world = World::new(Road { cache: Cache(0) });
    let slow = world.spawner::<dyn Car>().spawn(speed(30));
    let folder = scratch();
    let mut history = History::to_folder(folder.path()).unwrap();
    history.record(&world).unwrap();

    // Each car's last row comes from the tick before, the second time through a resumed folder.
    world.despawn(slow).unwrap();
    let fast = world.spawner::<dyn Car>().spawn(speed(150));
    world.tick().unwrap();
    history.record(&world).unwrap();
    let save = bytes_of(&world);
    drop(history);
    let mut history = History::to_folder(folder.path()).unwrap();
    world.despawn(fast).unwrap();
    world.tick().unwrap();
    history.record(&world).unwrap();

    for (car, limit) in [(slow, 30), (fast, 150)] {
        let life = history.life::<Speed>(car, ..).unwrap();
        let values: Vec<_> = life.into_iter().map(|moment| moment.value).collect();
        assert_eq!(values, [Some(speed(limit)), Some(speed(limit))]);
    }
    let loaded = World::<Road>::load_from(&save[..]).unwrap();
    assert_eq!(loaded.get::<Speed>(fast), Some(&speed(150)));
    assert_eq!(bytes_of(&history.restore(1).unwrap()), save);
    assert_eq!(bytes_of(&history.restore(2).unwrap()), bytes_of(&world));

    assert!(history.batches::<dyn Car>(..1).is_ok());
    let words = ["Speed", "#[history(opaque)]"];
    assert_fails(history.batches::<dyn Car>(..), ErrorKind::Value, &words);
}

#[test]
fn a_value_that_would_not_load_is_neither_saved_nor_recorded() {
    let check = |world: &World<Road>, words: &[&str]| {
        assert_fails(world.save_to(Vec::new()), ErrorKind::Value, words);
        let mut history = History::in_memory().unwrap();
        assert_fails(history.record(world), ErrorKind::Value, words);
    };
    let mut world = World::new(Road { cache: Cache(0) });
    let car = world.spawner::<dyn Car>().spawn(Boot { bags: vec![] });
    check(
        &world,
        &["`Boot`", "would not load", "missing field `bags`"],
    );

    // A row that has changed is checked, among rows that have not.
    world.get_mut::<Boot>(car).unwrap().bags.push(1);
    let last = world.spawner::<dyn Car>().spawn(Boot { bags: vec![2] });
    let mut history = History::in_memory().unwrap();
    history.record(&world).unwrap();
    world.tick().unwrap();
    world.get_mut::<Boot>(last).unwrap().bags.clear();
    assert_fails(history.record(&world), ErrorKind::Value, &["`bags`"]);

    world.despawn(last).unwrap();
    world
        .spawner::<dyn Car>()
        .spawn(Speed { limit: Limit(200) });
    check(&world, &["`Speed`", "would not load", "too fast"]);
}

#[test]
fn recording_reads_back_only_the_lists_that_have_changed() {
    let mut world = World::new(Road { cache: Cache(0) });
    let cars = [1, 2, 3].map(|bag| world.spawner::<dyn Car>().spawn(Boot { bags: vec![bag] }));
    let mut history = History::in_memory().unwrap();
    history.record(&world).unwrap();
    world.get_mut::<Boot>(cars[1]).unwrap().bags.push(4);
    world.tick().unwrap();
    BOOTS_READ.set(0);
    history.record(&world).unwrap();
    assert_eq!(BOOTS_READ.get(), 1);
}

#[test]
fn transient_values_keep_their_presence_and_are_rebuilt() {
    let mut world = World::new(Road { cache: Cache(9) });
    let with = world.spawner::<dyn Car>().spawn(Cache(9));
    let without = world.spawner::<dyn Car>().spawn(None::<Cache>);
    let loaded = World::<Road>::load_from(&bytes_of(&world)[..]).unwrap();
    assert_eq!(
        (loaded.get::<Cache>(with), loaded.get::<Cache>(without)),
        (Some(&Cache(0)), None)
    );
    assert_eq!(loaded.resources().cache, Cache(0));
}

#[test]
fn a_value_too_deep_to_load_is_refused_when_saved() {
    let mut world = World::new(Road { cache: Cache(0) });
    let tree = (0..200).fold(Tree::Leaf, |tree, _| {
        Tree::Fork(tree.into(), Tree::Leaf.into())
    });
    world.spawner::<dyn Car>().spawn(Plan(tree));
    assert_fails(
        world.save_to(Vec::new()),
        ErrorKind::Value,
        &["Plan", "limit of 256"],
    );
}
