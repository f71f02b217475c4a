//! A million entities in one chain, or under one key. At a quadratic cost these would not finish.

use ecs_runtime::EntityError;
use ecs_runtime::prelude::*;

const MILLION: usize = 1_000_000;

#[derive(Component, Clone, PartialEq, Eq, Hash)]
#[component(indexed)]
struct Cell(u8);

#[derive(Component)]
#[component(relation(cascade, acyclic))]
struct Follows(Entity<dyn Ant>);

#[archetype]
trait Ant {
    fn cell(&self) -> Option<&Cell>;
    fn follows(&self) -> Option<&Follows>;
}

#[manifest(archetypes(Ant))]
struct Colony;

fn colony() -> (World<Colony>, Vec<Entity<dyn Ant>>) {
    let mut world = World::new(Colony);
    let mut ants = world.spawner::<dyn Ant>();
    let ants = ants.spawn_batch((0..MILLION).map(|_| ())).collect();
    (world, ants)
}

#[test]
fn a_million_share_a_key_and_leave_from_the_middle() {
    let (mut world, ants) = colony();
    for &ant in &ants {
        world.insert(ant, Cell(0)).unwrap();
    }
    let cells = world.lookup::<dyn Ant, Cell>();
    assert!(cells.of(&Cell(0)).eq(ants.iter().copied()));
    let (older, newer) = ants.split_at(MILLION / 2);
    for (&older, &newer) in older.iter().rev().zip(newer) {
        world.remove::<Cell>(older).unwrap();
        world.despawn(newer).unwrap();
    }
    assert_eq!(world.lookup::<dyn Ant, Cell>().of(&Cell(0)).count(), 0);
}

/// Makes each ant follow the one before it, in the given order, and then despawns the first.
fn chain_and_cascade(order: impl Iterator<Item = usize> + Send + 'static) {
    let work = move || {
        let (mut world, ants) = colony();
        for n in order {
            world.insert(ants[n], Follows(ants[n - 1])).unwrap();
        }
        let refused = world.insert(ants[0], Follows(ants[MILLION - 1]));
        assert!(matches!(refused, Err(EntityError::Cycle { .. })));
        let followers = world.lookup::<dyn Ant, Follows>();
        assert_eq!(followers.descendants(&ants[0]).count(), MILLION - 1);
        world.despawn(ants[0]).unwrap();
        assert_eq!(world.query::<dyn Ant, ()>().count(), 0);
    };
    let small_stack = std::thread::Builder::new().stack_size(128 << 10);
    small_stack.spawn(work).unwrap().join().unwrap();
}

#[test]
fn a_chain_built_from_its_head_cascades_on_a_small_stack() {
    chain_and_cascade(1..MILLION);
}

#[test]
fn a_chain_built_from_its_tail_cascades_on_a_small_stack() {
    chain_and_cascade((1..MILLION).rev());
}
