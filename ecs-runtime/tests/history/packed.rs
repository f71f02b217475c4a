//! `#[packed]` is no part of a stored format: a load sorts the rows as today's contract asks.

use std::path::Path;

use ecs_runtime::history::History;
use ecs_runtime::prelude::*;
use serde::{Deserialize, Serialize};

use crate::space::{self, Callsign, Cargo, Dice, Frozen, Hull, Position, Radio, Seen, Target};
use crate::support::{bytes_of, draw};

#[derive(Component, Serialize, Deserialize, Clone)]
#[component(tracked)]
struct Number(usize);
#[derive(Component, Serialize, Deserialize, Clone)]
#[component(sparse)]
struct Name(String);
#[derive(Component, Serialize, Deserialize, Clone)]
struct Egg;
#[derive(Component, Serialize, Deserialize, Clone)]
struct Grub(u8);
#[derive(Component, Serialize, Deserialize, Clone)]
struct Adult(String);

/// An entity, its number, its name and the position of its state.
type Row = (Entity, usize, Option<String>, usize);

macro_rules! game {
    ($module:ident $(#[$packed:meta])?) => {
        mod $module {
            use super::*;

            #[archetype]
            pub trait Bug {
                fn number(&self) -> &Number;
                fn name(&self) -> Option<&Name>;
                $(#[$packed])?
                #[one_of(stage)]
                fn egg(&self) -> Option<&Egg>;
                #[one_of(stage)]
                fn grub(&self) -> Option<&Grub>;
                #[one_of(stage)]
                fn adult(&self) -> Option<&Adult>;
            }

            #[manifest(archetypes(Bug))]
            pub struct Game;

            pub fn play(world: &mut World<Game>, seed: &mut u64) {
                for _ in 0..100 {
                    let number = draw(seed, 1000);
                    let name = number.is_multiple_of(3).then(|| Name(number.to_string()));
                    world.spawner::<dyn Bug>().spawn((Number(number), name, Egg));
                    let bugs = Vec::from_iter(world.query::<dyn Bug, Entity>().iter());
                    let bug = bugs[draw(seed, bugs.len())];
                    match draw(seed, 5) {
                        0 => world.despawn(bug).unwrap(),
                        1 | 2 => drop(world.insert(bug, Grub(1)).unwrap()),
                        _ => drop(world.insert(bug, Adult("old".into())).unwrap()),
                    }
                }
                world.tick().unwrap();
            }

            pub fn rows(world: &World<Game>) -> Vec<Row> {
                let row = |entity: Entity<dyn Bug>| {
                    let bug = world.view(entity).unwrap();
                    let states = [bug.egg().is_some(), bug.grub().is_some(), bug.adult().is_some()];
                    let state = states.iter().position(|&has| has).unwrap();
                    (entity.erase(), bug.number().0, bug.name().map(|name| name.0.clone()), state)
                };
                world.query::<dyn Bug, Entity>().iter().map(row).collect()
            }
        }
    };
}

game!(plain);
game!(packed #[packed]);

#[test]
fn a_save_loads_whether_or_not_either_program_packs() {
    let mut world = World::new(plain::Game);
    plain::play(&mut world, &mut 1);
    let mut expected = plain::rows(&world);
    assert!(!expected.is_sorted_by_key(|row| row.3));
    expected.sort_by_key(|row| row.3);

    let world = World::<packed::Game>::load_from(&bytes_of(&world)[..]).unwrap();
    assert_eq!(packed::rows(&world), expected);
    let back = World::<plain::Game>::load_from(&bytes_of(&world)[..]).unwrap();
    assert_eq!(plain::rows(&back), expected);
    assert_eq!(back.checksum().unwrap(), world.checksum().unwrap());
}

#[test]
fn a_packed_world_goes_on_alike_after_a_load_a_snapshot_or_a_history() {
    let (mut world, mut seed) = (World::new(packed::Game), 2);
    let mut history = History::in_memory().unwrap();
    for _ in 0..2 {
        packed::play(&mut world, &mut seed);
        history.record(&world).unwrap();
    }
    let (bytes, snapshot) = (bytes_of(&world), world.snapshot().unwrap());
    let go_on = |world: &mut World<packed::Game>| {
        packed::play(world, &mut seed.clone());
        (packed::rows(world), world.checksum().unwrap())
    };
    let expected = go_on(&mut world);
    assert!(expected.0.is_sorted_by_key(|row| row.3));

    world.restore(&snapshot).unwrap();
    assert_eq!(go_on(&mut world), expected);
    assert_eq!(go_on(&mut World::load_from(&bytes[..]).unwrap()), expected);
    assert_eq!(go_on(&mut history.restore(2).unwrap()), expected);
}

#[archetype]
trait Ship {
    fn position(&self) -> &Position;
    fn hull(&self) -> &Hull;
    #[packed]
    fn frozen(&self) -> Option<&Frozen>;
    fn callsign(&self) -> Option<&Callsign>;
    fn target(&self) -> Option<&Target>;
}

#[archetype]
trait Wreck {
    fn position(&self) -> &Position;
    fn cargo(&self) -> &Cargo;
}

#[manifest(archetypes(Ship, Wreck))]
#[history(discard = "Shot", discard = "drift")]
struct Space {
    dice: Dice,
    seen: Seen,
    radio: Option<Radio>,
}

#[test]
fn a_save_of_version_1_loads_into_a_packed_table() {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/history/version-1/space.save");
    type Parts<'a> = (Has<Frozen>, &'a Position, &'a Hull, Option<&'a Callsign>);
    let row = |parts: (bool, &Position, &Hull, Option<&Callsign>)| (!parts.0, format!("{parts:?}"));
    let original = space::at(20);
    let mut expected = Vec::from_iter(original.query::<dyn space::Ship, Parts>().iter().map(row));
    assert!(!expected.is_sorted_by_key(|row| row.0));
    expected.sort_by_key(|row| row.0);

    let world = World::<Space>::load(path).unwrap();
    assert_eq!(
        Vec::from_iter(world.query::<dyn Ship, Parts>().iter().map(row)),
        expected
    );
}
