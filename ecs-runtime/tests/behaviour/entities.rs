//! Handles, and the host's changes to one entity.

use std::collections::{BTreeSet, HashSet};

use ecs_runtime::EntityError;

use crate::fleet::*;

#[test]
fn a_handle_is_eight_plain_bytes() {
    fn plain<T: Copy + std::fmt::Debug + Ord + std::hash::Hash + Send + Sync>() -> usize {
        size_of::<T>()
    }
    assert_eq!(plain::<Entity<dyn Ship>>(), 8);
    assert_eq!(plain::<Option<Entity<dyn Ship>>>(), 8);
}

#[test]
fn ids_are_never_reused_and_order_their_handles() {
    let mut world = world!();
    let mut handles = Vec::new();
    for _ in 0..5 {
        let batch = ships!(world, 3);
        world.despawn(batch[1]).unwrap();
        handles.extend(batch);
    }
    let ids: BTreeSet<u64> = handles.iter().map(|handle| handle.id()).collect();
    assert_eq!(ids.len(), 15);
    assert_eq!(handles.iter().collect::<HashSet<_>>().len(), 15);
    handles.sort();
    assert!(handles.iter().map(|handle| handle.id()).eq(ids));
}

#[test]
fn spawn_takes_nested_tuples_in_any_order_and_optionals_either_way() {
    let mut world = world!();
    let ship = world.spawner::<dyn Ship>().spawn((
        (Frozen, (Hull(3),)),
        None::<Shield>,
        Some(Cargo("tea".into())),
        Position(7),
    ));
    let view = world.view(ship).unwrap();
    assert_eq!((view.position(), view.hull()), (&Position(7), &Hull(3)));
    assert_eq!((view.frozen(), view.shield()), (Some(&Frozen), None));
    assert_eq!(view.cargo().unwrap().0, "tea");
}

#[test]
fn a_batch_is_spawned_whether_or_not_its_handles_are_read() {
    let mut world = world!();
    world
        .spawner::<dyn Wreck>()
        .spawn_batch((0..3).map(|n| (Position(n), Scrap(0))));
    assert_eq!(all_positions(&world), [0, 1, 2]);
}

#[test]
fn insert_and_remove_return_the_old_value() {
    let mut world = world!();
    let ship = ships!(world, 1)[0];
    assert_eq!(world.insert(ship, Hull(4)), Ok(Some(Hull(10))));
    assert_eq!(world.insert(ship, Shield(1)), Ok(None));
    assert_eq!(world.insert(ship, Shield(2)), Ok(Some(Shield(1))));
    assert_eq!(world.remove::<Shield>(ship), Ok(Some(Shield(2))));
    assert_eq!(world.remove::<Shield>(ship), Ok(None));
}

#[test]
fn a_stale_handle_gives_none_or_an_error() {
    let mut world = world!();
    let ship = ships!(world, 1)[0];
    world.despawn(ship).unwrap();
    ships!(world, 1);
    assert!(!world.contains(ship) && !world.has::<Hull>(ship));
    assert!(world.get::<Hull>(ship).is_none() && world.view(ship).is_none());
    let error = world.insert(ship, Frozen).unwrap_err();
    assert!(matches!(error, EntityError::Stale { entity, .. } if entity == ship.erase()));
    assert_eq!(
        error.to_string(),
        "Entity(0v0) is stale: it was despawned, or converted to another archetype"
    );
}

#[test]
fn convert_keeps_the_id_and_what_the_target_declares() {
    let mut world = world!();
    let ship =
        world
            .spawner::<dyn Ship>()
            .spawn((Position(4), Hull(1), Frozen, Cargo("tea".into())));
    let wreck = world
        .spawner::<dyn Wreck>()
        .convert(ship, (Scrap(2), None::<Cargo>))
        .unwrap();
    assert_eq!(wreck.id(), ship.id());
    assert_eq!(world.get::<Position>(wreck), Some(&Position(4)));
    assert_eq!(world.get::<Cargo>(wreck), Some(&Cargo("tea".into())));
    assert!(!world.contains(ship) && world.contains(ship.upcast::<dyn Placed>()));

    let given = (Hull(9), Position(5), Some(Cargo("salt".into())));
    assert_eq!(world.spawner::<dyn Ship>().convert(wreck, given), Ok(ship));
    let revived = world.view(ship).unwrap();
    assert_eq!((revived.position(), revived.frozen()), (&Position(5), None));
    assert_eq!(revived.cargo().unwrap().0, "salt");
}

#[test]
fn changes_through_an_erased_handle_are_checked_at_run_time() {
    let mut world = world!();
    let ship = ships!(world, 1)[0].erase();
    let refusals = [
        world.insert(ship, Scrap(1)).unwrap_err(),
        world.remove::<Scrap>(ship).unwrap_err(),
        world.remove::<Hull>(ship).unwrap_err(),
        world.spawner::<dyn Wreck>().convert(ship, ()).unwrap_err(),
    ];
    assert_eq!(
        refusals.map(|refusal| refusal.to_string()),
        [
            "`Ship` does not declare `Scrap`",
            "`Ship` does not declare `Scrap`",
            "`Ship` requires `Hull`, so it cannot be removed",
            "`Wreck` requires `Scrap`, which the entity lacks and was not given",
        ]
    );
    assert_eq!(world.get::<Hull>(ship), Some(&Hull(10)));
    assert_eq!(world.insert(ship, Frozen), Ok(None));
    assert!(world.spawner::<dyn Flagship>().convert(ship, ()).is_ok());
}

#[test]
fn downcast_checks_against_any_archetype() {
    let mut world = world!();
    let flagship = world
        .spawner::<dyn Flagship>()
        .spawn((Position(0), Hull(1)));
    let erased = flagship.erase();
    assert_eq!(world.downcast::<dyn Flagship>(erased), Some(flagship));
    assert_eq!(world.downcast::<dyn Ship>(erased), Some(flagship.upcast()));
    assert_eq!(
        world.downcast::<dyn Placed>(erased),
        Some(flagship.upcast())
    );
    assert_eq!(world.downcast::<dyn Wreck>(erased), None);
}

#[test]
fn a_world_can_be_sent_and_shared() {
    let mut world = world!();
    ships!(world, 2);
    let shared = std::thread::scope(|scope| scope.spawn(|| all_positions(&world)).join());
    let sent = std::thread::spawn(move || all_positions(&world)).join();
    assert_eq!((shared.unwrap(), sent.unwrap()), (vec![0, 1], vec![0, 1]));
}
