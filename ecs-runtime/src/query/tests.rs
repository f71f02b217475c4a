//! Shortcuts that change no result, so that only the inside shows them.

use super::Scan;
use crate::prelude::*;

#[derive(Component)]
#[component(tracked, crate = crate)]
struct Hull(#[allow(dead_code)] u32);

#[derive(Component)]
#[component(crate = crate)]
struct Position(#[allow(dead_code)] u32);

#[derive(Component)]
#[component(crate = crate)]
struct Tag;

#[archetype(crate = crate)]
trait Ship {
    fn hull(&self) -> &Hull;
    fn position(&self) -> &Position;
    fn tag(&self) -> &Tag;
}

#[manifest(archetypes(Ship), crate = crate)]
struct Fleet;

fn fleet() -> (World<Fleet>, Entity<dyn Ship>) {
    let mut world = World::new(Fleet);
    let ship = world
        .spawner::<dyn Ship>()
        .spawn((Hull(0), Position(0), Tag));
    (world, ship)
}

#[test]
fn a_table_with_no_change_is_skipped_whole() {
    fn is_scanned(world: &World<Fleet>) -> bool {
        let source = world.query::<dyn Ship, ()>().source;
        Scan::<dyn Ship, (), Changed<Hull>>::open(&source.storage.tables()[0], source.window)
            .is_some()
    }
    let (mut world, ship) = fleet();
    assert!(is_scanned(&world));
    world.tick().unwrap();
    world.query_mut::<dyn Ship, Mut<Hull>>().for_each(|_| {});
    assert!(!is_scanned(&world));
    world.get_mut::<Hull>(ship).unwrap();
    assert!(is_scanned(&world));
}

#[test]
fn an_untracked_component_has_no_stamps_and_a_tag_no_values() {
    fn is_allocated<T>(start: *const T) -> bool {
        start.addr() != align_of::<T>()
    }
    let (world, ship) = fleet();
    let table = &world.query::<dyn Ship, ()>().source.storage.tables()[0];
    assert!(is_allocated(table.column::<Hull>().changed()));
    assert!(!is_allocated(table.column::<Position>().changed()));
    assert!(!is_allocated(table.column::<Position>().added()));
    assert!(is_allocated(world.get::<Position>(ship).unwrap()));
    assert!(!is_allocated(world.get::<Tag>(ship).unwrap()));
}

#[test]
fn a_packed_state_is_one_dense_run() {
    #[derive(Component)]
    #[component(crate = crate)]
    struct Sunk;

    #[archetype(crate = crate)]
    trait Raft {
        fn position(&self) -> &Position;
        #[packed]
        fn sunk(&self) -> Option<&Sunk>;
    }

    #[manifest(archetypes(Raft), crate = crate)]
    struct River;

    let mut world = World::new(River);
    let rafts = (0..300).map(|n| (Position(n), (n % 3 == 0).then_some(Sunk)));
    world.spawner::<dyn Raft>().spawn_batch(rafts);
    let source = world.query::<dyn Raft, ()>().source;
    let table = &source.storage.tables()[0];
    let sunk = Scan::<dyn Raft, (&Position, &Sunk), ()>::open(table, source.window).unwrap();
    assert_eq!((sunk.rows(), sunk.is_dense), (0..100, true));
    let afloat = Scan::<dyn Raft, &Position, Without<Sunk>>::open(table, source.window).unwrap();
    assert_eq!((afloat.rows(), afloat.is_dense), (100..300, true));
}
