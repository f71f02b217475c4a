//! What an archetype's trait can hold.

use ecs_runtime::prelude::*;
use ui_tests::Hull;

#[derive(Component)]
struct Link<A: ?Sized>(Entity<A>);

#[archetype]
trait Home {
    fn owner(&self) -> Option<&Link<dyn Citizen>>;
    fn neighbour(&self) -> Option<&Link<dyn Home>>;
}

#[archetype]
trait Citizen {
    fn home(&self) -> &Link<dyn Home>;
}

/// Doc comments are kept.
#[archetype]
trait Tank {
    /// On members too.
    fn hull(&self) -> &Hull;

    /// It looks like a member, and declares nothing.
    fn spare(&self) -> &Link<dyn Home> {
        unreachable!()
    }

    fn scaled<N: From<u32>>(&self, factor: u32) -> N {
        N::from(self.hull().0 * factor)
    }

    fn outlasts(&self, other: &Self) -> bool {
        self.hull().0 > other.hull().0
    }

    fn plates(&self) -> impl Iterator<Item = u32> {
        0..self.hull().0
    }
}

mod bank {
    use ecs_runtime::prelude::*;

    #[derive(Component)]
    struct Gold(u32);

    #[archetype]
    pub trait Vault {
        fn gold(&self) -> &Gold;

        fn balance(&self) -> u32 {
            self.gold().0
        }
    }

    #[system]
    pub fn found(mut vaults: Spawner<dyn Vault>) {
        vaults.spawn(Gold(9));
    }
}

#[manifest(archetypes(Home, Citizen, Tank, bank::Vault), systems(bank::found))]
struct Town;

#[test]
fn members_can_refer_to_each_others_archetypes() {
    let mut world = World::new(Town);
    let home = world.spawner::<dyn Home>().spawn(());
    let citizen = world.spawner::<dyn Citizen>().spawn(Link(home));
    world.insert(home, Link(citizen)).unwrap();
    let view = world.view(world.view(citizen).unwrap().home().0).unwrap();
    assert_eq!(view.owner().map(|owner| owner.0), Some(citizen));
    assert!(view.neighbour().is_none());
}

#[test]
fn provided_methods_declare_nothing() {
    let mut world = World::new(Town);
    let [light, heavy] = [2, 3].map(|hull| world.spawner::<dyn Tank>().spawn(Hull(hull)));
    let home = world.spawner::<dyn Home>().spawn(());
    assert!(world.insert(light.erase(), Link(home)).is_err());
    let [light, heavy] = [light, heavy].map(|tank| world.view(tank).unwrap());
    assert!(heavy.outlasts(&light));
    assert_eq!((light.scaled::<u64>(4), heavy.plates().count()), (8, 3));
}

#[test]
fn a_public_archetype_can_have_a_private_component() {
    use bank::Vault;
    let mut world = World::new(Town);
    world.tick().unwrap();
    assert_eq!(
        world.query::<dyn Vault, View>().single().unwrap().balance(),
        9
    );
}
