//! States, keys and relations in saves and histories.

use arrow_array::cast::AsArray;
use arrow_array::types::UInt64Type;
use ciborium::Value;
use ecs_runtime::history::{Error, ErrorKind, History, arrow_array};
use ecs_runtime::prelude::*;

use crate::colony::{self, Ant, Cell, Colony, Follows, Home, Nest, Placed, assert_continues};
use crate::forge::{find, rewritten, set};
use crate::support::{assert_fails, bytes_of, scratch};

#[test]
fn a_save_keeps_the_order_of_lookups_and_unread_changes_of_kind() {
    for tick in [0, 1, 12] {
        let bytes = bytes_of(&colony::at(tick));
        let loaded = World::<Colony>::load_from(&bytes[..]).unwrap();
        assert_eq!(bytes_of(&loaded), bytes);
        assert_continues(loaded, tick);
    }
    let news = &colony::at(13).resources().news.0.clone();
    assert!(news.iter().all(|log| !log.is_empty()), "{news:?}");
}

#[test]
fn restored_and_forked_worlds_keep_them_too() {
    let folder = scratch();
    for mut history in [
        History::in_memory().unwrap(),
        History::to_folder(folder.path()).unwrap(),
    ] {
        for tick in 8..=12 {
            history.record(&colony::at(tick)).unwrap();
        }
        history.flush().unwrap();
        assert_continues(history.restore(12).unwrap(), 12);
        let (mut world, mut fork) = history.fork(10).unwrap();
        world.tick().unwrap();
        fork.record(&world).unwrap();
        assert_continues(fork.restore(11).unwrap(), 11);
    }
}

#[test]
fn a_relation_joins_on_the_entity_id() {
    let (world, mut history) = (colony::at(12), History::in_memory().unwrap());
    history.record(&world).unwrap();
    let ids = |batch: &arrow_array::RecordBatch, column| {
        Vec::from_iter(batch[column].as_primitive::<UInt64Type>())
    };
    let ants = &history.batches::<dyn Ant>(..).unwrap()[0];
    let nests = &history.batches::<dyn Nest>(..).unwrap()[0];
    let relations = world.query::<dyn Ant, (&Home, Option<&Follows>)>();
    let (homes, leaders): (Vec<_>, Vec<_>) = (relations.iter())
        .map(|(home, follows)| (Some(home.0.id()), follows.map(|it| it.0.id())))
        .unzip();
    assert_eq!(ids(ants, "home__value"), homes);
    assert_eq!(ids(ants, "follows__value"), leaders);
    assert!(
        homes
            .iter()
            .all(|home| ids(nests, "entity_id").contains(home))
    );
}

#[test]
fn a_forged_order_changes_only_the_order() {
    let world = colony::at(12);
    let found = |world: &World<Colony>| {
        [0, 1, 2].map(|cell| Vec::from_iter(world.lookup::<dyn Placed, Cell>().of(&Cell(cell))))
    };
    let sorted = |world| found(world).map(std::collections::BTreeSet::from_iter);
    // Repeats, free slots, slots that do not exist, entities without the component, and a stray byte.
    let slots = (0..60).rev().chain([1, 1, u32::MAX, 1 << 31]);
    let wild = Vec::from_iter(slots.flat_map(u32::to_le_bytes).chain([7]));
    let forgeries = [wild, Vec::new()].map(|order| {
        let file = rewritten(&bytes_of(&world), |save| {
            for lookup in find(save, "state.lookups").unwrap().as_array_mut().unwrap() {
                set(lookup, "slots", Value::Bytes(order.clone()));
            }
        });
        World::<Colony>::load_from(&file[..]).unwrap()
    });
    for loaded in &forgeries {
        assert_ne!(found(loaded), found(&world));
        assert_eq!(sorted(loaded), sorted(&world));
    }
    for mut loaded in forgeries {
        for nest in Vec::from_iter(loaded.query::<dyn Nest, Entity>().iter()) {
            loaded.despawn(nest).unwrap();
        }
        assert_eq!(loaded.query::<AnyArchetype, ()>().count(), 0);
    }
}

/// The colony's stored names, from before it had states, keys or relations.
mod lax {
    use ecs_runtime::prelude::*;
    use serde::{Deserialize, Serialize};

    pub use crate::colony::{Digging, News, Sleeping};

    #[derive(Component, Serialize, Deserialize)]
    pub struct Cell(pub u8);

    #[derive(Component, Serialize, Deserialize)]
    pub struct Home(pub Entity);

    #[derive(Component, Serialize, Deserialize)]
    pub struct Follows(pub Entity);

    #[archetype]
    pub trait Nest {
        fn cell(&self) -> &Cell;
    }

    #[archetype]
    pub trait Ant {
        fn cell(&self) -> &Cell;
        fn home(&self) -> &Home;
        fn follows(&self) -> Option<&Follows>;
        fn digging(&self) -> Option<&Digging>;
        fn sleeping(&self) -> Option<&Sleeping>;
    }

    #[derive(Resource, Serialize, Deserialize, Default)]
    pub struct Dice(u64);

    #[manifest(archetypes(Nest, Ant))]
    #[derive(Default)]
    pub struct Colony(Dice, News);
}

/// Loads a lax world of a nest and three digging ants, each following the one before, after `edit`.
fn load_lax(
    edit: impl FnOnce(&mut World<lax::Colony>, [Entity; 4]),
) -> Result<World<Colony>, Error> {
    let mut world = World::new(lax::Colony::default());
    let nest = world.spawner::<dyn lax::Nest>().spawn(lax::Cell(1)).erase();
    let mut leader = None;
    let [a, b, c] = [(); 3].map(|()| {
        let parts = (
            lax::Cell(1),
            lax::Home(nest),
            leader.map(lax::Follows),
            lax::Digging,
        );
        *leader.insert(world.spawner::<dyn lax::Ant>().spawn(parts).erase())
    });
    edit(&mut world, [nest, a, b, c]);
    World::load_from(&bytes_of(&world)[..])
}

#[test]
fn a_save_from_before_states_keys_and_relations_loads_if_it_meets_them() {
    let mut world = load_lax(|_, _| {}).unwrap();
    let nest = world.query::<dyn Nest, Entity>().single().unwrap();
    let ants = Vec::from_iter(world.query::<dyn Ant, Entity>().iter());
    assert_eq!(
        Vec::from_iter(world.lookup::<dyn Ant, Cell>().of(&Cell(1))),
        ants
    );
    let trail = world.lookup::<dyn Ant, Follows>().descendants(&ants[0]);
    assert_eq!(Vec::from_iter(trail), ants[1..]);
    world.insert(ants[0], colony::Sleeping(1)).unwrap();
    assert!(!world.has::<colony::Digging>(ants[0]));
    world.despawn(nest).unwrap();
    assert_eq!(world.query::<dyn Ant, ()>().count(), 0);
}

#[test]
fn a_save_with_two_states_or_none_is_refused() {
    let two = load_lax(|world, [.., ant]| drop(world.insert(ant, lax::Sleeping(1))));
    assert_fails(
        two,
        ErrorKind::Contract,
        &["`entity_id` 3", "`task`", "several"],
    );
    let none = load_lax(|world, [.., ant]| drop(world.remove::<lax::Digging>(ant)));
    assert_fails(
        none,
        ErrorKind::Contract,
        &["`entity_id` 3", "`task`", "none"],
    );
}

#[test]
fn a_save_with_a_dangling_or_cyclic_relation_is_refused() {
    let gone = load_lax(|world, [_, _, ant, _]| world.despawn(ant).unwrap());
    assert_fails(
        gone,
        ErrorKind::Contract,
        &["`entity_id` 3", "`Follows`", "gone"],
    );
    let no_nest = load_lax(|world, [_, a, b, _]| drop(world.insert(b, lax::Home(a))));
    assert_fails(
        no_nest,
        ErrorKind::Contract,
        &["`entity_id` 2", "`Home`", "not of the"],
    );
    for length in 1..=3 {
        let cyclic = load_lax(|world, all| drop(world.insert(all[1], lax::Follows(all[length]))));
        assert_fails(cyclic, ErrorKind::Contract, &["`Follows`", "cycle"]);
    }
}
