//! Supertraits, here with a parent from another crate.

use ecs_runtime::prelude::*;
use ui_tests::{Frozen, Hull, Placed, Position, Ship, Velocity};

#[derive(Component)]
struct Guns(u32);

#[archetype(abstract)]
trait Armed: Placed {
    fn guns(&self) -> &Guns;
}

/// A diamond over `Placed`, which also extends a concrete archetype and repeats two of its members.
#[archetype]
trait Frigate: Ship + Armed {
    fn armour(&self) -> &Hull;
    fn ice(&self) -> Option<&Frozen>;
}

#[archetype]
trait Turret {
    fn guns(&self) -> &Guns;
    fn position(&self) -> &Position;
}

#[archetype]
trait MirroredTurret {
    fn position(&self) -> &Position;
    fn guns(&self) -> &Guns;
}

#[each(dyn Placed)]
fn advance(position: &mut Position) {
    position.0 += 1.0;
}

#[manifest(archetypes(Ship, Frigate, Turret, MirroredTurret), systems(advance))]
struct Navy;

fn navy() -> (World<Navy>, Entity<dyn Frigate>) {
    let mut world = World::new(Navy);
    let ship = || (Position(0.0), Velocity(0.0), Hull(7));
    world.spawner::<dyn Ship>().spawn(ship());
    let frigate = world.spawner::<dyn Frigate>().spawn((Guns(2), ship()));
    (world, frigate)
}

#[test]
fn a_diamond_has_its_ancestor_once() {
    let (mut world, frigate) = navy();
    world.tick().unwrap();
    assert_eq!(world.query::<dyn Placed, ()>().count(), 2);
    let view = world.view(frigate).unwrap();
    assert_eq!((view.position().0, view.guns().0), (1.0, 2));
}

#[test]
fn a_concrete_archetype_can_be_extended() {
    let (world, frigate) = navy();
    let ships = world.query::<dyn Ship, Entity>();
    assert!(ships.count() == 2 && ships.contains(frigate));
    let plain = world.query_filtered::<dyn Ship, Entity, Exact>();
    assert!(plain.count() == 1 && !plain.contains(frigate));
}

#[test]
fn a_repeated_member_is_the_same_component() {
    let (mut world, frigate) = navy();
    world.insert(frigate.upcast::<dyn Ship>(), Frozen).unwrap();
    let view = world.view(frigate).unwrap();
    assert!(std::ptr::eq(view.hull(), view.armour()) && view.ice().is_some());
}

#[test]
fn the_order_of_members_and_of_a_bundle_does_not_matter() {
    let mut world = World::new(Navy);
    let turret = world
        .spawner::<dyn Turret>()
        .spawn((Position(3.0), Guns(4)));
    let mirrored = world
        .spawner::<dyn MirroredTurret>()
        .convert(turret, ())
        .unwrap();
    let view = world.view(mirrored).unwrap();
    assert_eq!((view.position().0, view.guns().0), (3.0, 4));
    // The same members make no inheritance.
    assert_eq!(world.query::<dyn Armed, ()>().count(), 0);
}

#[test]
fn generic_code_can_bound_on_an_archetype() {
    fn as_placed<A: Armed + ?Sized>(armed: Entity<A>) -> Entity<dyn Placed> {
        armed.upcast()
    }
    fn guns_of(armed: &dyn Armed) -> u32 {
        armed.guns().0
    }
    let (world, frigate) = navy();
    assert!(world.contains(as_placed(frigate)));
    assert_eq!(guns_of(&world.view(frigate).unwrap()), 2);
}
