//! A manifest's `on_load(..)`.

use ecs_runtime::history::{ErrorKind, History, Kept};
use ecs_runtime::prelude::*;
use ecs_runtime::{Entered, Left};
use serde::{Deserialize, Serialize};

use crate::support::{assert_fails, bytes_of, scratch};

#[derive(Component, Clone, Serialize, Deserialize)]
#[component(tracked)]
struct Height(u32);

#[derive(Component, Clone, Default)]
#[history(transient)]
struct Shadow(u32);

#[archetype]
trait Tree {
    fn height(&self) -> &Height;
    fn shadow(&self) -> &Shadow;
}

#[derive(Message, Clone, Serialize, Deserialize)]
struct Gust;

/// Each run of `rebuild` adds the heights that were new to it.
#[derive(Resource, Clone, Default)]
#[history(transient)]
struct Cache(Vec<Vec<u32>>);

/// What each run of `watch` saw.
#[derive(Resource, Clone, Default, Serialize, Deserialize)]
struct Seen(Vec<[usize; 3]>);

#[system]
fn rebuild(
    mut trees: Query<dyn Tree, (&mut Shadow, &Height), Changed<Height>>,
    (mut gusts, mut felled): (MessageReader<Gust>, Removed<Height>),
    (mut planted, mut gone): (Entered<dyn Tree>, Left<dyn Tree>),
    (mut runs, mut cache): (Kept<u32>, ResMut<Cache>),
) -> SystemResult {
    *runs += 1;
    let unread =
        gusts.read().len() + felled.read().len() + planted.read().len() + gone.read().len();
    assert_eq!((*runs, unread), (1, 0), "the system is not fresh");
    cache.0.push(trees.iter().map(|tree| tree.1.0).collect());
    for (shadow, height) in &mut trees {
        shadow.0 = 100_u32.checked_div(height.0).ok_or("a tree is flat")?;
    }
    Ok(())
}

#[system]
fn watch(
    grown: Query<dyn Tree, (), Changed<Height>>,
    mut gusts: MessageReader<Gust>,
    mut felled: Removed<Height>,
    mut seen: ResMut<Seen>,
) {
    let counts = [grown.count(), gusts.read().count(), felled.read().count()];
    seen.0.push(counts);
}

#[system]
fn has_trees(trees: Query<dyn Tree, ()>) -> bool {
    trees.count() > 0
}

#[manifest(archetypes(Tree), systems(watch), on_load(when(has_trees, rebuild)))]
#[derive(Default)]
struct Forest {
    cache: Cache,
    seen: Seen,
}

/// Plants a tree, fells another and sends a gust.
fn stir(world: &mut World<Forest>, height: u32) {
    let [_, felled] =
        [height, 1].map(|it| world.spawner::<dyn Tree>().spawn((Height(it), Shadow(0))));
    world.despawn(felled).unwrap();
    world.write_message(Gust);
}

/// `watch` has seen the first tree, and has yet to see the second.
fn forest() -> World<Forest> {
    let mut world = World::new(Forest::default());
    stir(&mut world, 10);
    world.tick().unwrap();
    world.tick().unwrap();
    stir(&mut world, 20);
    world
}

fn reload(world: &World<Forest>) -> World<Forest> {
    World::load_from(&bytes_of(world)[..]).unwrap()
}

#[test]
fn it_runs_once_after_a_load_a_restore_and_each_fork_and_sees_everything_as_changed() {
    let (world, folder) = (forest(), scratch());
    let mut history = History::in_memory().unwrap();
    history.record(&world).unwrap();
    for mut world in [
        reload(&world),
        reload(&reload(&world)),
        history.restore(2).unwrap(),
        history.fork(2).unwrap().0,
        history.fork_to(2, folder.path().join("fork")).unwrap().0,
    ] {
        assert_eq!(world.ticks(), 2);
        world.tick().unwrap();
        assert_eq!(world.resources().cache.0, [[10, 20]]);
        let shadows = world.query::<dyn Tree, &Shadow>();
        assert!(shadows.iter().map(|shadow| shadow.0).eq([10, 5]));
    }
}

#[test]
fn it_runs_neither_in_a_new_world_nor_after_a_snapshot() {
    let mut world = forest();
    let snapshot = world.snapshot().unwrap();
    world.restore(&snapshot).unwrap();
    assert!(world.resources().cache.0.is_empty());

    let mut loaded = reload(&world);
    loaded.restore(&snapshot).unwrap();
    assert!(loaded.resources().cache.0.is_empty());
}

#[test]
fn its_failure_fails_the_load_and_names_the_system() {
    let (mut world, folder) = (forest(), scratch());
    stir(&mut world, 0);
    let mut history = History::in_memory().unwrap();
    history.record(&world).unwrap();
    let (words, fork) = (["on_load", "`rebuild`", "flat"], folder.path().join("fork"));
    let loaded = World::<Forest>::load_from(&bytes_of(&world)[..]);
    assert_fails(loaded, ErrorKind::System, &words);
    assert_fails(history.restore(2), ErrorKind::System, &words);
    assert_fails(history.fork_to(2, &fork), ErrorKind::System, &words);
    assert!(!fork.exists());
}

#[test]
fn a_load_stays_exact_if_it_only_fills_what_is_transient() {
    let mut world = forest();
    let mut loaded = reload(&world);
    for height in 1..4 {
        assert_eq!(loaded.checksum().unwrap(), world.checksum().unwrap());
        for world in [&mut world, &mut loaded] {
            world.tick().unwrap();
            stir(world, height);
        }
    }
    assert_eq!(loaded.resources().seen.0[2..], [[1, 1, 1]; 3]);
}

#[test]
fn snapshots_pass_between_a_loaded_world_and_a_new_one() {
    let go_on = |mut world: World<Forest>| {
        for height in 1..4 {
            stir(&mut world, height);
            world.tick().unwrap();
        }
        (world.resources().seen.0.clone(), world.checksum().unwrap())
    };
    let expected = go_on(forest());
    let [new, loaded]: [fn() -> World<Forest>; 2] = [forest, || reload(&forest())];
    for (from, to) in [(new, loaded), (loaded, new), (loaded, loaded)] {
        // The buffers of one kind of world are reused for the other.
        let mut snapshot = to().snapshot().unwrap();
        from().snapshot_into(&mut snapshot).unwrap();
        for has_moved_on in [false, true] {
            let mut world = to();
            if has_moved_on {
                world.tick().unwrap();
                stir(&mut world, 7);
            }
            world.restore(&snapshot).unwrap();
            assert_eq!(go_on(world), expected);
        }
    }
}

#[test]
fn the_printed_schedule_ends_with_it() {
    let expected = "tick\n  watch\non_load\n  when has_trees\n    rebuild\n";
    assert_eq!(forest().schedule().to_string(), expected);
}
