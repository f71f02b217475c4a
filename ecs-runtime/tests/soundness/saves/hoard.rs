//! A world with every way of storing a value. Each value is counted, and can fail on cue.

use std::cell::Cell;
use std::fmt::{self, Write};

use ecs_runtime::history::Kept;
use ecs_runtime::prelude::*;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::ledger::{Ledger, Token, explode};

#[derive(Clone, Copy, PartialEq)]
pub enum Fault {
    /// `Deserialize` returns an error.
    Error,
    /// `Deserialize` or `Default` panics.
    Panic,
    /// The value's `Drop` panics.
    Bomb,
}

thread_local! {
    static LEDGER: Cell<Option<Ledger>> = const { Cell::new(None) };
    static MADE: Cell<usize> = const { Cell::new(0) };
    static CUE: Cell<Option<(usize, Fault)>> = const { Cell::new(None) };
}

/// The ledger of the values that this thread makes from now on.
pub fn new_ledger() -> Ledger {
    let ledger = Ledger::new();
    LEDGER.set(Some(ledger));
    ledger
}

pub fn values_made() -> usize {
    MADE.get()
}

/// Runs the action with a fault in the value that it makes after `skipped` others.
pub fn with_fault<R>(skipped: usize, fault: Fault, action: impl FnOnce() -> R) -> R {
    CUE.set(Some((MADE.get() + skipped, fault)));
    let result = action();
    CUE.set(None);
    result
}

/// A number on the heap, where the sanitiser watches it.
pub struct Coin(Box<u32>, Token);

impl Coin {
    /// Also whether the cue is for an error.
    fn make(number: u32) -> (Self, bool) {
        let serial = MADE.replace(MADE.get() + 1);
        let fault = CUE.get().filter(|cue| cue.0 == serial).map(|cue| cue.1);
        if fault == Some(Fault::Panic) {
            explode();
        }
        let token = (LEDGER.get().unwrap()).token_that_explodes(fault == Some(Fault::Bomb));
        (Self(Box::new(number), token), fault == Some(Fault::Error))
    }

    fn new(number: u32) -> Self {
        Self::make(number).0
    }
}

impl Default for Coin {
    fn default() -> Self {
        Self::new(0)
    }
}

impl fmt::Debug for Coin {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        assert!(self.1.is_alive());
        self.0.fmt(formatter)
    }
}

impl Serialize for Coin {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_u32(*self.0)
    }
}

impl<'de> Deserialize<'de> for Coin {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match Self::make(u32::deserialize(deserializer)?) {
            (_, true) => Err(de::Error::custom("refused on cue")),
            (coin, false) => Ok(coin),
        }
    }
}

#[derive(Component, Serialize, Deserialize, Debug)]
#[component(tracked)]
#[repr(align(128))]
pub struct Dense(Coin);

#[derive(Component, Serialize, Deserialize, Debug)]
#[component(sparse)]
#[history(opaque)]
pub struct Packed(Coin);

#[derive(Component, Serialize, Deserialize, Debug)]
#[component(sparse, tracked)]
#[repr(align(256))]
pub struct Rare(Coin);

#[derive(Component, Serialize, Deserialize, Debug)]
pub struct Spare {
    coins: Vec<Coin>,
}

#[derive(Component, Serialize, Deserialize, Debug)]
#[component(tracked)]
#[repr(align(256))]
pub struct Nothing;

#[derive(Component, Default, Debug)]
#[history(transient)]
pub struct Rebuilt(#[expect(dead_code)] Coin);

#[derive(Message, Serialize, Deserialize)]
pub struct Letter(Coin);

#[derive(Resource, Serialize, Deserialize, Debug)]
pub struct Total(Coin);

#[archetype]
pub trait Chest {
    fn dense(&self) -> &Dense;
    fn packed(&self) -> &Packed;
    fn rebuilt(&self) -> &Rebuilt;
    fn rare(&self) -> Option<&Rare>;
    fn spare(&self) -> Option<&Spare>;
    fn nothing(&self) -> Option<&Nothing>;
}

#[archetype]
pub trait Purse {
    fn dense(&self) -> &Dense;
    fn nothing(&self) -> &Nothing;
    fn rebuilt(&self) -> Option<&Rebuilt>;
}

/// Runs first, so that changes, removals and messages are pending between ticks.
#[system]
fn count(
    changed: Query<dyn Chest, &Dense, Changed<Dense>>,
    mut removed: Removed<Rare>,
    mut letters: MessageReader<Letter>,
    mut total: ResMut<Total>,
) {
    let coins =
        (changed.iter().map(|dense| &dense.0)).chain(letters.read().map(|letter| &letter.0));
    let numbers = coins
        .map(|coin| *coin.0)
        .chain([removed.read().count() as u32]);
    *total.0.0 = numbers.fold(*total.0.0, |hash, number| hash.wrapping_mul(31) ^ number);
}

#[system]
fn mint(
    mut last: Kept<Coin>,
    mut chests: Spawner<dyn Chest>,
    mut purses: Spawner<dyn Purse>,
    mut letters: MessageWriter<Letter>,
    mut commands: Commands,
) {
    for _ in 0..2 {
        let number = last.0.wrapping_add(1);
        let coin = || Coin::new(number);
        *last = coin();
        let chest = chests.spawn((Dense(coin()), Packed(coin()), Rebuilt::default()));
        match number % 3 {
            0 => commands.insert(chest, Nothing),
            1 => commands.insert(chest, Rare(coin())),
            _ => commands.insert(
                chest,
                Spare {
                    coins: vec![coin()],
                },
            ),
        }
        letters.write(Letter(coin()));
    }
    purses.spawn((Dense(Coin::default()), Nothing, Rebuilt::default()));
}

#[manifest(archetypes(Chest, Purse), systems(count, mint))]
pub struct Hoard {
    total: Total,
}

/// After this many ticks, with free slots if there were any.
pub fn at(ticks: usize) -> World<Hoard> {
    let total = Total(Coin::default());
    let mut world = World::new(Hoard { total });
    for _ in 0..ticks {
        world.tick().unwrap();
    }
    despawn_some(&mut world);
    world
}

fn despawn_some(world: &mut World<Hoard>) {
    let all: Vec<_> = world.query::<AnyArchetype, Entity>().iter().collect();
    for &entity in all.iter().step_by(6) {
        world.despawn(entity).unwrap();
    }
}

/// One tick, and each sort of change to the structure.
pub fn go_on(world: &mut World<Hoard>) {
    world.tick().unwrap();
    let chests: Vec<_> = world.query::<dyn Chest, Entity>().iter().collect();
    for (at, &chest) in chests.iter().enumerate() {
        match at % 4 {
            0 => drop(world.remove::<Rare>(chest).unwrap()),
            1 => drop(world.insert(chest, Rare(Coin::new(9))).unwrap()),
            2 => drop(
                world
                    .spawner::<dyn Purse>()
                    .convert(chest, Nothing)
                    .unwrap(),
            ),
            _ => {}
        }
    }
    despawn_some(world);
}

fn assert_aligned<T>(value: &T) {
    // The compiler would take a reference's alignment for granted.
    assert!(std::hint::black_box(&raw const *value).is_aligned());
}

/// Reads every value, and checks that each entity's id leads to its own row.
pub fn describe(world: &World<Hoard>) -> String {
    let mut text = format!("{} {:?}\n", world.ticks(), world.resources().total);
    for (entity, dense) in world.query::<AnyArchetype, (Entity, &Dense)>().iter() {
        assert!(std::ptr::eq(dense, world.get(entity).unwrap()));
        let (rare, nothing) = (world.get::<Rare>(entity), world.get::<Nothing>(entity));
        assert_aligned(dense);
        rare.inspect(|rare| assert_aligned(*rare));
        nothing.inspect(|nothing| assert_aligned(*nothing));
        let (packed, spare) = (world.get::<Packed>(entity), world.get::<Spare>(entity));
        let parts = (
            dense,
            rare,
            nothing,
            packed,
            spare,
            world.get::<Rebuilt>(entity),
        );
        writeln!(text, "{} {parts:?}", entity.id()).unwrap();
    }
    text
}

pub fn bytes_of(world: &World<Hoard>) -> Vec<u8> {
    let mut bytes = Vec::new();
    world.save_to(&mut bytes).unwrap();
    bytes
}
