//! Each public bound, alone, allows what the manual's table says.

use ecs_runtime::prelude::*;
use ecs_runtime::{
    Archetype, Concrete, Declares, Except, Extends, Indexed, Manifest, Optional, Registers, Runs,
    Schedule, Spawns, Specific, Tracked,
};

#[derive(Component, Clone, PartialEq, Eq, Hash)]
#[component(indexed)]
struct Cell(u32);

#[derive(Component)]
#[component(tracked)]
struct Lit;

#[archetype]
trait Lamp {
    fn cell(&self) -> &Cell;
    fn lit(&self) -> Option<&Lit>;
}

#[archetype]
trait Beacon: Lamp {}

#[system]
fn raise<A: Concrete + ?Sized, Proof>(mut spawner: Spawner<A>)
where
    Cell: Spawns<A, Proof>,
{
    spawner.spawn(Cell(7));
}

#[schedule(raise::<dyn Beacon, _>)]
struct Raise;

#[manifest(archetypes(Lamp, Beacon), schedules(Raise))]
struct Street;

fn spawn<A, Proof>(world: &mut World<impl Registers<A>>, parts: impl Spawns<A, Proof>) -> Entity<A>
where
    A: Archetype + ?Sized,
{
    world.spawner::<A>().spawn(parts)
}

fn run<S: Schedule>(world: &mut World<impl Runs<S>>) {
    world.run::<S>().unwrap();
}

fn take<T: Component, A>(world: &mut World<impl Manifest>, entity: Entity<A>) -> bool
where
    A: Archetype + Optional<T> + ?Sized,
{
    world.remove::<T>(entity).unwrap().is_some() && !world.has::<T>(entity)
}

fn find<A, T: Indexed>(world: &World<impl Manifest>, key: &T::Key) -> usize
where
    A: Archetype + Declares<T> + ?Sized,
{
    world.lookup::<A, T>().of(key).count()
}

fn changed<T: Tracked>(world: &World<impl Manifest>) -> usize {
    world
        .query_filtered::<AnyArchetype, &T, Changed<T>>()
        .count()
}

fn exactly<A: Specific + ?Sized>(world: &World<impl Manifest>) -> Vec<Entity<A>> {
    world
        .query_filtered::<A, Entity<A>, Exact>()
        .iter()
        .collect()
}

fn all_but<A: Specific + ?Sized>(world: &World<impl Manifest>) -> usize {
    world
        .query_filtered::<AnyArchetype, (), Except<A>>()
        .count()
}

fn widen<A: Extends<B> + ?Sized, B: Archetype + ?Sized>(entity: Entity<A>) -> Entity<B> {
    entity.upcast()
}

#[test]
fn helpers_work_on_any_world() {
    let mut world = World::new(Street);
    let lamp = spawn::<dyn Lamp, _>(&mut world, (Cell(7), Lit));
    run::<Raise>(&mut world);

    assert_eq!(find::<dyn Lamp, Cell>(&world, &Cell(7)), 2);
    assert_eq!(changed::<Lit>(&world), 1);
    assert_eq!(exactly::<dyn Lamp>(&world), [lamp]);
    assert_eq!(all_but::<dyn Beacon>(&world), 1);
    let beacon = exactly::<dyn Beacon>(&world)[0];
    assert!(widen::<_, dyn Lamp>(beacon).same_as(beacon));
    assert!(take::<Lit, _>(&mut world, lamp));
}
