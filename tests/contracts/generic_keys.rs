//! Generic indexed components and relations: each instantiation has its own index and target.

use ecs_runtime::prelude::*;
use ecs_runtime::{Archetype, Lookup};

use crate::generics::assert_refused;

#[derive(Component, Clone, PartialEq, Eq, Hash)]
#[component(indexed)]
struct Label<T>(T);

#[derive(Component)]
#[component(relation)]
struct Link<A: Archetype + ?Sized>(Entity<A>);

#[archetype]
trait Port {}

#[archetype]
trait Boat {
    fn number(&self) -> &Label<u8>;
    fn name(&self) -> Option<&Label<char>>;
    fn follows(&self) -> Option<&Link<dyn Boat>>;
    fn home(&self) -> &Link<dyn Port>;
}

#[test]
fn instantiations_have_their_own_lookups_and_policies() {
    #[system]
    fn find(numbers: Lookup<dyn Boat, Label<u8>>, names: Lookup<dyn Boat, Label<char>>) {
        assert_eq!(
            (numbers.of(&Label(1)).count(), names.of(&Label('a')).count()),
            (2, 1)
        );
    }

    #[manifest(archetypes(Port, Boat), systems(find))]
    struct Sea;

    let mut world = World::new(Sea);
    let [near, far] = [(); 2].map(|()| world.spawner::<dyn Port>().spawn(()));
    let mut boats = world.spawner::<dyn Boat>();
    let leader = boats.spawn((Label(1_u8), Label('a'), Link(near)));
    let follower = boats.spawn((Label(1_u8), Link(leader), Link(far)));
    world.tick().unwrap();

    world.despawn(near).unwrap();
    assert!(!world.contains(leader) && !world.has::<Link<dyn Boat>>(follower));
    assert!(
        world
            .lookup::<dyn Boat, Link<dyn Port>>()
            .of(&far)
            .eq([follower])
    );
}

/// The build looks only at the first instantiation, whose target is listed.
#[test]
fn try_new_refuses_the_missing_target_of_a_later_instantiation() {
    #[manifest(archetypes(Boat))]
    struct Sea;

    assert_refused(Sea, &["unregistered_archetype", "needs `Port`"]);
}
