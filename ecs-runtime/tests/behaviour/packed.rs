//! `#[packed]`: the order of rows, and who inherits it. The model test has the random operations.

use std::marker::PhantomData;
use std::panic::{AssertUnwindSafe, catch_unwind};

use ecs_runtime::prelude::*;

#[derive(Component, Debug, PartialEq)]
#[component(tracked)]
struct Number(u32);
#[derive(Component, Debug, PartialEq)]
struct Speed(u32);
#[derive(Component)]
struct Egg;
#[derive(Component)]
struct Grub;
#[derive(Component)]
struct Adult;
#[derive(Component)]
struct Charge<T: Send + Sync + 'static>(PhantomData<T>);

#[archetype(abstract)]
trait Thing {
    fn number(&self) -> &Number;
    fn speed(&self) -> Option<&Speed>;
}

#[archetype]
trait Rock: Thing {}

/// It packs an optional that it inherits.
#[archetype]
trait Cart: Thing {
    #[packed]
    fn pace(&self) -> Option<&Speed>;
}

#[archetype]
trait Bug: Thing {
    #[one_of(stage)]
    fn egg(&self) -> Option<&Egg>;
    #[cfg_attr(test, packed)]
    #[one_of(stage)]
    fn grub(&self) -> Option<&Grub>;
    #[one_of(stage)]
    fn adult(&self) -> Option<&Adult>;
    #[cfg(not(test))]
    #[packed]
    fn pace(&self) -> Option<&Speed>;
}

#[archetype(abstract)]
trait Charged: Thing {
    fn small(&self) -> Option<&Charge<u8>>;
    #[packed]
    fn large(&self) -> Option<&Charge<u64>>;
}

#[archetype(abstract)]
trait Lit: Charged {}
#[archetype(abstract)]
trait Warm: Charged {}
#[archetype]
trait Lamp: Lit + Warm {}

#[derive(Resource, Default)]
struct Noticed(Vec<u32>);

#[system]
fn notice(changed: Query<dyn Thing, &Number, Changed<Number>>, mut noticed: ResMut<Noticed>) {
    noticed.0 = changed.iter().map(|number| number.0).collect();
}

#[manifest(archetypes(Rock, Cart, Bug, Lamp), systems(notice))]
#[derive(Default)]
struct Yard {
    noticed: Noticed,
}

fn order(world: &World<Yard>) -> Vec<u32> {
    let numbers = world.query::<dyn Thing, &Number>();
    numbers.iter().map(|number| number.0).collect()
}

#[test]
fn those_with_a_packed_optional_come_first_and_other_tables_keep_their_order() {
    let mut world = World::new(Yard::default());
    let rocks = Vec::from_iter(world.spawner::<dyn Rock>().spawn_batch((0..3).map(Number)));
    let carts = Vec::from_iter(world.spawner::<dyn Cart>().spawn_batch((3..7).map(Number)));
    let [rock, cart]: [Entity<dyn Thing>; 2] = [rocks[2].upcast(), carts[2].upcast()];
    world.insert(rock, Speed(1)).unwrap();
    world.insert(cart, Speed(2)).unwrap();
    assert_eq!(order(&world), [0, 1, 2, 5, 4, 3, 6]);
    world.insert(carts[3], Speed(3)).unwrap();
    assert_eq!(order(&world)[3..], [5, 6, 3, 4]);

    // Neither of these changes who has it.
    assert_eq!(world.insert(cart, Speed(4)), Ok(Some(Speed(2))));
    assert_eq!(world.remove::<Speed>(carts[0]), Ok(None));
    assert_eq!(order(&world)[3..], [5, 6, 3, 4]);

    assert_eq!(world.remove::<Speed>(cart), Ok(Some(Speed(4))));
    assert_eq!(order(&world)[3..], [6, 5, 3, 4]);
    world.despawn(carts[3]).unwrap();
    assert_eq!(order(&world)[3..], [4, 5, 3]);
}

#[test]
fn states_come_in_the_order_of_their_declaration() {
    let mut world = World::new(Yard::default());
    let mut bugs = world.spawner::<dyn Bug>();
    let oldest = bugs.spawn((Number(0), Adult));
    bugs.spawn((Number(1), Grub));
    let youngest = bugs.spawn((Number(2), Egg));
    assert_eq!(order(&world), [2, 1, 0]);
    world.insert(youngest, Adult).unwrap();
    assert_eq!(order(&world), [1, 2, 0]);
    world.spawner::<dyn Bug>().convert(oldest, Egg).unwrap();
    assert_eq!(order(&world), [0, 1, 2]);
}

#[test]
fn a_batch_gives_its_handles_in_its_own_order_and_may_panic() {
    let mut world = World::new(Yard::default());
    let cart = |n: u32| (Number(n), (n % 2 == 1).then_some(Speed(n)));
    let carts = Vec::from_iter(world.spawner::<dyn Cart>().spawn_batch((0..4).map(cart)));
    let numbers = carts.iter().map(|&it| world.get::<Number>(it).unwrap().0);
    assert!(numbers.eq(0..4));

    let failing = (4..).map(cart).inspect(|it| assert!(it.0.0 < 6));
    let spawn = || world.spawner::<dyn Cart>().spawn_batch(failing).count();
    assert!(catch_unwind(AssertUnwindSafe(spawn)).is_err());
    assert_eq!(order(&world), [1, 3, 5, 0, 4, 2]);
}

#[test]
fn a_row_that_moves_keeps_its_stamps() {
    let mut world = World::new(Yard::default());
    let carts = Vec::from_iter(world.spawner::<dyn Cart>().spawn_batch((0..3).map(Number)));
    world.tick().unwrap();
    world.get_mut::<Number>(carts[0]).unwrap().0 = 9;
    world.insert(carts[2], Speed(1)).unwrap();
    world.tick().unwrap();
    assert_eq!(order(&world), [2, 1, 9]);
    assert_eq!(world.resources().noticed.0, [9]);
}

#[test]
fn a_diamond_inherits_one_packed_instantiation_of_a_generic() {
    let mut world = World::new(Yard::default());
    let mut lamps = world.spawner::<dyn Lamp>();
    lamps.spawn(Number(0));
    lamps.spawn((Number(1), Charge::<u8>(PhantomData)));
    lamps.spawn((Number(2), Charge::<u64>(PhantomData)));
    assert_eq!(order(&world), [2, 1, 0]);
}
