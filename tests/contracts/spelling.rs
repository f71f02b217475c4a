//! What a name means is rustc's to say, however it is spelled.

use ecs_runtime::prelude::*;

mod handles {
    use ecs_runtime::prelude::*;

    #[derive(Component)]
    struct Link<A: ?Sized>(Entity<A>);

    type Leader = Link<dyn Ship>;

    #[archetype]
    pub trait Port {}

    /// It is public, and its components are private.
    #[archetype]
    pub trait Ship {
        fn leader(&self) -> Option<&Leader>;
        fn home(&self) -> Option<&Link<dyn Port>>;
    }

    #[manifest(archetypes(Ship, Port))]
    struct Sea;

    #[test]
    fn a_member_can_mention_an_archetype_through_an_alias_or_in_private() {
        let mut world = World::new(Sea);
        let port = world.spawner::<dyn Port>().spawn(());
        let first = world.spawner::<dyn Ship>().spawn(Link(port));
        let second = world.spawner::<dyn Ship>().spawn(Link(first));
        assert_eq!(world.view(second).unwrap().leader().unwrap().0, first);
        assert_eq!(world.view(first).unwrap().home().unwrap().0, port);
    }
}

// Each of these is also a name in the macros' output.

#[derive(Component)]
struct __B(u8);

#[derive(Component)]
struct __J;

#[derive(Resource)]
struct __Gate(Vec<u8>);

#[archetype(abstract)]
trait __I0 {
    fn j(&self) -> &__J;
}

#[archetype]
trait __A: __I0 {
    fn b(&self) -> &__B;
}

#[each(dyn __A)]
fn record(b: &__B, mut gate: ResMut<__Gate>) {
    gate.0.push(b.0);
}

#[derive(Default)]
struct __Step0;

#[system]
impl __Step0 {
    #[phase]
    fn run(&mut self, mut gate: ResMut<__Gate>) {
        gate.0.push(0);
    }
}

#[manifest(archetypes(__A), systems(record, __Step0))]
struct __Archetypes(__Gate);

#[test]
fn the_macros_own_names_hide_none_of_the_users() {
    let mut world = World::new(__Archetypes(__Gate(Vec::new())));
    world.spawner::<dyn __A>().spawn((__B(7), __J));
    world.tick().unwrap();
    assert_eq!(world.resources().0.0, [7, 0]);
}

/// An alias might stand for `bool`, so the macro writes more for it.
#[no_implicit_prelude]
mod aliased_return_type {
    use ::ecs_runtime::prelude::*;

    type Nothing = ();

    #[system]
    fn rest() -> Nothing {}

    #[manifest(systems(rest))]
    struct Game;

    #[::core::prelude::v1::test]
    fn it_is_a_plain_system() {
        World::new(Game).tick().unwrap();
    }
}

/// The macros' output calls methods, and a trait that is in scope must not take their place.
mod methods_of_every_type {
    use ecs_runtime::prelude::*;

    macro_rules! by_value {
        ($($method:ident)*) => {
            #[expect(dead_code)]
            trait Everywhere: Sized {
                $(fn $method(self) {})*
            }
        };
    }

    by_value!(at condition copy describe filter instance lineage member members named over param phase step with_data);

    impl<T> Everywhere for T {}

    #[derive(Component)]
    struct Hull(u32);

    #[archetype(abstract)]
    trait Armoured {
        fn hull(&self) -> &Hull;
    }

    #[archetype]
    trait Ship: Armoured {}

    #[each(dyn Ship, filter = Exact)]
    fn mend(hull: &mut Hull) {
        hull.0 += 1;
    }

    #[each(dyn Ship)]
    fn plate<const BY: u32>(hull: &mut Hull) {
        hull.0 += BY;
    }

    #[system]
    fn always() -> bool {
        true
    }

    #[manifest(archetypes(Ship), systems(mend, when(always, plate::<10>)))]
    struct Yard;

    #[test]
    fn they_are_not_called() {
        let mut world = World::new(Yard);
        let ship = world.spawner::<dyn Ship>().spawn(Hull(0));
        world.tick().unwrap();
        assert_eq!(world.view(ship).map(|ship| ship.hull().0), Some(11));
    }
}
