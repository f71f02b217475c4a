//! A loaded, restored or forked world goes on as the original does.

use ecs_runtime::history::{ErrorKind, History};
use ecs_runtime::prelude::*;

use crate::space::{self, Hull, Position, Ship, Shot, Space, assert_continues, describe, record};
use crate::support::{assert_fails, bytes_of, files_of, scratch};

#[test]
fn a_hundred_ticks_after_loading_match_the_original() {
    let folder = scratch();
    let path = folder.path().join("my game.save");
    for tick in [0, 1, 13, 14, 40, 41] {
        space::at(tick).save(&path).unwrap();
        assert_continues(World::load(&path).unwrap(), tick, 100);
    }
    assert_eq!(
        files_of(folder.path()).len(),
        1,
        "no temporary file is left"
    );
}

#[test]
fn saving_a_loaded_world_gives_the_same_bytes() {
    let bytes = bytes_of(&space::at(33));
    assert_eq!(
        bytes_of(&World::<Space>::load_from(&bytes[..]).unwrap()),
        bytes
    );
}

#[test]
fn the_hosts_changes_and_stale_handles_are_kept() {
    let mut world = space::at(20);
    let ships: Vec<_> = world.query::<dyn Ship, Entity>().iter().collect();
    world.despawn(ships[0]).unwrap();
    world.get_mut::<Hull>(ships[1]).unwrap().0 = 1;
    world.write_message(Shot(ships[1]));

    let mut loaded = World::<Space>::load_from(&bytes_of(&world)[..]).unwrap();
    loaded.set_threads(2);
    for world in [&mut world, &mut loaded] {
        space::run(world, 100);
        assert!(!world.contains(ships[0]) && !world.contains(ships[1]));
    }
    assert_eq!(describe(&loaded), describe(&world));
}

#[test]
fn a_retired_slot_stays_retired() {
    let mut world = space::new();
    let spawn = |world: &mut World<Space>| {
        world
            .spawner::<dyn Ship>()
            .spawn((Position { x: 0.0, y: 0.0 }, Hull(1)))
    };
    // The low half of an id is its slot.
    while let Some(ship) = Some(spawn(&mut world)).filter(|ship| ship.id() as u32 == 0) {
        world.despawn(ship).unwrap();
    }
    let mut loaded = World::load_from(&bytes_of(&world)[..]).unwrap();
    assert_eq!([spawn(&mut loaded).id(), spawn(&mut world).id()], [2, 2]);
}

#[test]
fn every_recorded_tick_is_restored_exactly() {
    let folder = scratch();
    for mut history in [
        History::in_memory().unwrap(),
        History::to_folder(folder.path()).unwrap(),
    ] {
        let mut world = space::new();
        history.record(&world).unwrap();
        for _ in 0..2 {
            history.flush().unwrap();
            record(&mut history, &mut world, 12);
        }
        for tick in 0..=24 {
            let restored = history.restore(tick).unwrap();
            assert_eq!(bytes_of(&restored), bytes_of(&space::at(tick)));
            assert_continues(restored, tick, 10);
        }
        assert_fails(
            history.restore(25),
            ErrorKind::Tick,
            &["tick 25", "tick 0 to tick 24"],
        );
        assert_fails(
            history.record(&world),
            ErrorKind::Tick,
            &["tick 24", "fork"],
        );
    }
    assert_continues(
        History::open(folder.path()).unwrap().restore(24).unwrap(),
        24,
        100,
    );
}

#[test]
fn a_fork_has_the_past_and_never_alters_its_parent() {
    let (home, away) = (scratch(), scratch());
    for (mut parent, away) in [
        (History::in_memory().unwrap(), away.path().join("a")),
        (
            History::to_folder(home.path()).unwrap(),
            away.path().join("b"),
        ),
    ] {
        let mut world = space::new();
        record(&mut parent, &mut world, 20);
        parent.flush().unwrap();
        let files = files_of(home.path());

        for (mut forked, mut fork) in [parent.fork(10).unwrap(), parent.fork_to(10, &away).unwrap()]
        {
            assert_eq!(describe(&forked), describe(&space::at(10)));
            forked
                .spawner::<dyn Ship>()
                .spawn((Position { x: 5.0, y: 5.0 }, Hull(99)));
            record(&mut fork, &mut forked, 5);
            fork.flush().unwrap();
            assert_eq!(fork.ticks().unwrap(), Vec::from_iter(1..=15));
            assert_eq!(describe(&fork.restore(15).unwrap()), describe(&forked));
            assert_ne!(describe(&forked), describe(&space::at(15)));
            assert_continues(fork.restore(4).unwrap(), 4, 3);
        }
        assert_eq!(files_of(home.path()), files);
        assert_continues(parent.restore(15).unwrap(), 15, 3);
        assert_fails(
            parent.fork_to(10, &away),
            ErrorKind::Tick,
            &["already holds"],
        );
    }
}

#[test]
fn a_fork_does_not_see_what_its_parent_flushes_later() {
    let folder = scratch();
    let mut parent = History::to_folder(folder.path()).unwrap();
    let mut world = space::new();
    record(&mut parent, &mut world, 3);
    parent.flush().unwrap();
    record(&mut parent, &mut world, 3);
    let (_, fork) = parent.fork(5).unwrap();
    parent.flush().unwrap();
    assert_eq!(fork.ticks().unwrap(), [1, 2, 3, 4, 5]);
    assert_eq!(fork.last_tick().unwrap(), Some(5));
}
