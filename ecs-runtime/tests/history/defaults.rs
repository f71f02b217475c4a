//! `#[history(default)]`: old data gains a required component or a resource.

use ecs_runtime::history::{ErrorKind, History};
use ecs_runtime::prelude::*;
use serde::{Deserialize, Serialize};

use crate::support::{assert_fails, bytes_of, scratch};

#[derive(Component, Resource, Serialize, Deserialize, Debug, PartialEq)]
#[component(tracked)]
#[history(default)]
struct Level<const N: u8>(u8);

impl<const N: u8> Default for Level<N> {
    fn default() -> Self {
        Self(N)
    }
}

#[derive(Component, Resource, Serialize, Deserialize, Default)]
struct Luck(u8);

mod old {
    use super::*;

    #[archetype]
    pub trait Hero {
        fn rank(&self) -> Option<&Level<1>>;
    }

    #[manifest(archetypes(Hero))]
    pub struct Game(pub Level<1>);

    /// Its first hero has a rank, and its second none.
    pub fn world() -> (World<Game>, [Entity; 2]) {
        let mut world = World::new(Game(Level(50)));
        let heroes = [Some(Level::<1>(9)), None];
        let heroes = heroes.map(|rank| world.spawner::<dyn Hero>().spawn(rank).erase());
        world.tick().unwrap();
        (world, heroes)
    }
}

#[archetype]
trait Hero {
    fn rank(&self) -> &Level<1>;
    fn skill(&self) -> &Level<2>;
    fn fame(&self) -> Option<&Level<3>>;
}

#[manifest(archetypes(Hero))]
struct Game(Level<1>, Level<2>, Option<Level<3>>);

#[track_caller]
fn assert_filled_in(world: &World<Game>, [ranked, unranked]: [Entity; 2]) {
    let heroes = world.query::<dyn Hero, (&Level<1>, &Level<2>, Has<Level<3>>)>();
    let expected = [(&Level(9), &Level(2), false), (&Level(1), &Level(2), false)];
    assert_eq!(Vec::from_iter(heroes.iter()), expected);
    let Game(stored, new, optional) = world.resources();
    assert_eq!((stored, new, optional), (&Level(50), &Level(2), &None));

    // What was filled in counts as just inserted.
    let ranks = world.query_filtered::<dyn Hero, Entity, Added<Level<1>>>();
    let skills = world.query_filtered::<dyn Hero, Entity, Added<Level<2>>>();
    assert!(ranks.iter().map(Entity::erase).eq([unranked]));
    assert!(skills.iter().map(Entity::erase).eq([ranked, unranked]));
}

#[test]
fn a_save_gains_only_what_is_required_and_missing() {
    let (old, heroes) = old::world();
    assert_filled_in(&World::load_from(&bytes_of(&old)[..]).unwrap(), heroes);
}

#[test]
fn so_does_a_history() {
    let ((old, heroes), folder) = (old::world(), scratch());
    let mut history = History::to_folder(folder.path()).unwrap();
    history.record(&old).unwrap();
    drop(history);
    let history = History::<Game>::open(folder.path()).unwrap();
    assert_filled_in(&history.restore(1).unwrap(), heroes);
    let batches = history.batches::<dyn Hero>(..).unwrap();
    assert_eq!(
        batches[0].column_by_name("level_2__value").unwrap().len(),
        2
    );
}

#[test]
fn without_the_attribute_the_errors_suggest_it() {
    #[archetype]
    trait Hero {
        fn rank(&self) -> &Level<1>;
        fn luck(&self) -> &Luck;
    }

    #[manifest(archetypes(Hero))]
    struct LuckyHeroes(Level<1>);

    #[manifest(archetypes(old::Hero))]
    struct LuckyGame(Level<1>, Luck);

    let (save, words) = (bytes_of(&old::world().0), ["`Luck`", "#[history(default)]"]);
    assert_fails(
        World::<LuckyHeroes>::load_from(&save[..]),
        ErrorKind::Contract,
        &words,
    );
    assert_fails(
        World::<LuckyGame>::load_from(&save[..]),
        ErrorKind::Contract,
        &words,
    );
}
