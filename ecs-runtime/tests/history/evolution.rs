//! Yesterday's data against today's contracts.

use ecs_runtime::history::{Error, ErrorKind, History, Saved};
use ecs_runtime::prelude::*;
use serde::{Deserialize, Serialize};

use crate::support::{assert_fails, bytes_of, scratch};
use crate::tables::columns;

#[derive(Component, Serialize, Deserialize, Debug, PartialEq)]
struct Health {
    points: u8,
}

#[derive(Component, Serialize, Deserialize, Debug, PartialEq)]
struct Hat;

#[derive(Component, Serialize, Deserialize, Debug, PartialEq)]
struct Mana(u8);

#[derive(Resource, Serialize, Deserialize)]
struct Gold(u8);

mod old {
    use super::*;

    #[archetype]
    pub trait Hero {
        fn health(&self) -> &Health;
        fn hat(&self) -> Option<&Hat>;
    }

    #[manifest(archetypes(Hero), systems())]
    pub struct Game {
        pub gold: Gold,
    }

    pub fn world() -> World<Game> {
        let mut world = World::new(Game { gold: Gold(4) });
        world
            .spawner::<dyn Hero>()
            .spawn((Health { points: 7 }, Hat));
        world.spawner::<dyn Hero>().spawn(Health { points: 8 });
        world
    }
}

fn load<M: Saved>() -> Result<World<M>, Error> {
    World::load_from(&bytes_of(&old::world())[..])
}

/// Loads the old save into a game whose `Hero` has these members.
macro_rules! load_hero {
    ($(#[$attribute:meta])* { $($members:tt)* }) => {{
        #[archetype]
        $(#[$attribute])*
        trait Hero { $($members)* }
        #[manifest(archetypes(Hero), systems())]
        struct Game {
            gold: Gold,
        }
        load::<Game>().map(|world| world.query::<dyn Hero, ()>().count())
    }};
}

#[test]
fn a_missing_required_component_is_named() {
    let loaded = load_hero!({
        fn health(&self) -> &Health;
        fn hat(&self) -> Option<&Hat>;
        fn mana(&self) -> &Mana;
    });
    assert_fails(loaded, ErrorKind::Contract, &["`Hero` requires `Mana`"]);
    let loaded = load_hero!({
        fn health(&self) -> &Health;
        fn hat(&self) -> &Hat;
    });
    assert_fails(loaded, ErrorKind::Contract, &["`Hero` requires `Hat`"]);
}

#[test]
fn a_component_is_dropped_only_on_request() {
    let loaded = load_hero!({
        fn health(&self) -> &Health;
    });
    assert_fails(
        loaded,
        ErrorKind::Contract,
        &["`hat`", "`Hero`", "alias", "discard"],
    );
    let loaded = load_hero!(
        #[history(discard = "Hat")]
        {
            fn health(&self) -> &Health;
        }
    );
    assert_eq!(loaded.unwrap(), 2);
}

#[test]
fn a_changed_field_is_named() {
    #[derive(Component, Serialize, Deserialize)]
    struct Health {
        points: String,
    }
    let loaded = load_hero!({
        fn health(&self) -> &Health;
        fn hat(&self) -> Option<&Hat>;
    });
    assert_fails(
        loaded,
        ErrorKind::Contract,
        &["Hero", "Health", "`points`", "expected a string"],
    );
}

#[test]
fn an_unknown_archetype_is_named() {
    #[archetype]
    trait Villain {}
    #[manifest(archetypes(Villain), systems())]
    struct Game {
        gold: Gold,
    }
    assert_fails(load::<Game>(), ErrorKind::Contract, &["`hero`", "alias"]);
}

#[test]
fn missing_and_unknown_resources_are_named() {
    #[derive(Resource, Serialize, Deserialize)]
    struct Weather;
    #[manifest(archetypes(old::Hero), systems())]
    struct Needs {
        gold: Gold,
        weather: Weather,
    }
    #[manifest(archetypes(old::Hero), systems())]
    struct Lacks {}
    #[manifest(archetypes(old::Hero), systems())]
    #[history(discard = "Gold")]
    struct Discards {
        weather: Option<Weather>,
    }
    assert_fails(load::<Needs>(), ErrorKind::Contract, &["`Weather`"]);
    assert_fails(load::<Lacks>(), ErrorKind::Contract, &["`gold`", "discard"]);
    assert!(load::<Discards>().unwrap().resources().weather.is_none());
}

#[derive(Component, Serialize, Deserialize, Debug, PartialEq)]
#[component(tracked)]
#[history(alias = "Health")]
struct Vigour {
    #[serde(alias = "points")]
    amount: u32,
    #[serde(default)]
    poisoned: bool,
}

#[derive(Resource, Serialize, Deserialize)]
#[history(alias = "Gold")]
struct Coins(u64);

#[archetype]
trait Pet {}

#[archetype]
#[history(alias = "Hero")]
trait Champion {
    fn mana(&self) -> Option<&Mana>;
    fn hat(&self) -> Option<&Hat>;
    fn vigour(&self) -> &Vigour;
}

#[system]
fn reward(fresh: Query<dyn Champion, (), Added<Vigour>>, mut coins: ResMut<Coins>) {
    coins.0 += fresh.count() as u64;
}

#[manifest(archetypes(Pet, Champion), systems(reward))]
struct Sequel {
    coins: Coins,
}

#[test]
fn renames_new_optionals_new_fields_and_new_systems_load() {
    let mut world = load::<Sequel>().unwrap();
    let rows: Vec<_> = world
        .query::<dyn Champion, (&Vigour, Has<Hat>, Has<Mana>)>()
        .iter()
        .collect();
    let vigour = |amount| Vigour {
        amount,
        poisoned: false,
    };
    assert_eq!(
        rows,
        [(&vigour(7), true, false), (&vigour(8), false, false)]
    );
    world.tick().unwrap();
    world.tick().unwrap();
    assert_eq!(
        world.resources().coins.0,
        4 + 2,
        "a first run sees everything, once"
    );
}

#[test]
fn an_old_folder_reads_with_todays_columns_and_recording_resumes() {
    let folder = scratch();
    History::to_folder(folder.path())
        .unwrap()
        .record(&old::world())
        .unwrap();

    let mut history = History::<Sequel>::to_folder(folder.path()).unwrap();
    let mut world = history.restore(0).unwrap();
    let first = world.query::<dyn Champion, Entity>().iter().next().unwrap();
    world.despawn(first).unwrap();
    world.tick().unwrap();
    history.record(&world).unwrap();
    history.flush().unwrap();

    let batches = history.batches::<dyn Champion>(..).unwrap();
    let expected = "entity_id tick is_active hat__present mana__present mana__value? \
                    vigour__amount vigour__poisoned archetype";
    assert_eq!(
        batches.iter().map(columns).collect::<Vec<_>>(),
        [expected; 2]
    );
    let life = history.life::<Vigour>(first, ..).unwrap();
    let life: Vec<_> = life
        .into_iter()
        .map(|at| (at.is_active, at.value.unwrap().amount))
        .collect();
    assert_eq!(life, [(true, 7), (false, 7)]);
}
