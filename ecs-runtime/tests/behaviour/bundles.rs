//! Structs with `#[derive(Bundle)]`. `soundness` counts their drops, and `stack` their copies.

use ecs_runtime::prelude::*;
use ecs_runtime::{Bundle, Registers, Spawns};

use crate::fleet::{Cargo, Hull, Position, Shield};

#[derive(Component, Clone, PartialEq, Eq, Hash)]
#[component(indexed)]
struct Team(u8);

#[derive(Component)]
#[component(relation)]
struct Home(Entity<dyn Buoy>);

#[derive(Component)]
struct Moored;

#[derive(Component)]
struct Sailing(i32);

#[archetype]
trait Buoy {
    fn position(&self) -> &Position;
}

#[archetype]
trait Boat {
    fn position(&self) -> &Position;
    fn hull(&self) -> &Hull;
    fn team(&self) -> &Team;
    fn home(&self) -> &Home;
    fn shield(&self) -> Option<&Shield>;
    fn cargo(&self) -> Option<&Cargo>;
    #[one_of(motion)]
    fn moored(&self) -> Option<&Moored>;
    #[one_of(motion)]
    fn sailing(&self) -> Option<&Sailing>;
}

#[derive(Bundle)]
struct Extras(Option<Shield>, Option<Cargo>);

#[derive(Bundle)]
struct Nothing;

/// All of a boat but its position.
#[derive(Bundle)]
struct Kit<State> {
    hull: Hull,
    links: (Team, Home),
    state: State,
    extras: Extras,
    nothing: Nothing,
}

/// An odd one has the extras.
fn kit(n: i32, home: Entity<dyn Buoy>) -> Kit<Sailing> {
    let is_odd = n % 2 == 1;
    Kit {
        hull: Hull(n as u32),
        links: (Team(is_odd.into()), Home(home)),
        state: Sailing(n),
        extras: Extras(
            is_odd.then_some(Shield(n as u32)),
            is_odd.then(|| Cargo(n.to_string())),
        ),
        nothing: Nothing,
    }
}

#[system]
fn launch(buoys: Query<dyn Buoy, Entity>, mut boats: Spawner<dyn Boat>) {
    let [home, spare] = Vec::from_iter(&buoys)[..] else {
        return;
    };
    boats.spawn((kit(0, home), Position(0)));
    boats.spawn_batch((1..3).map(|n| (Position(n), kit(n, home))));
    boats.convert(spare, kit(3, home));
}

#[manifest(archetypes(Buoy, Boat), systems(launch))]
struct Bay;

fn bay() -> (World<Bay>, [Entity<dyn Buoy>; 2]) {
    let mut world = World::new(Bay);
    let buoys = [9, 3].map(|at| world.spawner::<dyn Buoy>().spawn(Position(at)));
    (world, buoys)
}

fn add_boat<Proof>(
    world: &mut World<impl Registers<dyn Boat>>,
    boat: impl Spawns<dyn Boat, Proof>,
) {
    world.spawner::<dyn Boat>().spawn(boat);
}

#[track_caller]
fn assert_has_four_boats(mut world: World<Bay>, home: Entity<dyn Buoy>) {
    let boats = world.query::<dyn Boat, View>();
    for (n, boat) in (0..).zip(&boats) {
        let Extras(shield, cargo) = kit(n, home).extras;
        assert_eq!((boat.position().0, boat.hull().0), (n, n as u32));
        assert_eq!(boat.sailing().map(|sailing| sailing.0), Some(n));
        assert_eq!(
            (boat.shield(), boat.cargo()),
            (shield.as_ref(), cargo.as_ref())
        );
        assert!(boat.moored().is_none());
    }
    let odd = world.lookup::<dyn Boat, Team>().of(&Team(1));
    assert_eq!(
        Vec::from_iter(odd.map(|boat| world.get::<Hull>(boat).unwrap().0)),
        [1, 3]
    );
    assert_eq!(
        world.query_filtered::<dyn Boat, (), Added<Hull>>().count(),
        4
    );
    assert_eq!(
        world
            .query_filtered::<dyn Boat, (), Added<Shield>>()
            .count(),
        2
    );
    world.despawn(home).unwrap();
    assert_eq!(world.entity_count(), 0, "each boat goes with its home");
}

#[test]
fn the_host_gives_every_kind_of_field_to_spawn_a_batch_and_convert() {
    let (mut world, [home, spare]) = bay();
    add_boat(&mut world, (kit(0, home), Position(0)));
    let mut boats = world.spawner::<dyn Boat>();
    boats.spawn_batch((1..3).map(|n| (Position(n), kit(n, home))));
    boats.convert(spare, kit(3, home)).unwrap();
    assert_has_four_boats(world, home);
}

#[test]
fn a_system_does_so_too() {
    let (mut world, [home, _]) = bay();
    assert!(world.tick().unwrap().skipped().is_empty());
    assert_has_four_boats(world, home);
}

#[test]
fn a_state_in_a_field_displaces_the_one_that_is_carried() {
    #[derive(Bundle)]
    struct Mooring(Moored, Team);

    let (mut world, [home, _]) = bay();
    let mut boats = world.spawner::<dyn Boat>();
    let boat = boats.spawn((Position(0), kit(1, home)));
    let boat = boats.convert(boat, Mooring(Moored, Team(7))).unwrap();
    assert!(world.has::<Moored>(boat) && !world.has::<Sailing>(boat));
    let teams = world.lookup::<dyn Boat, Team>();
    assert_eq!([1, 7].map(|team| teams.of(&Team(team)).count()), [0, 1]);
}

#[test]
fn a_struct_may_have_more_fields_than_a_tuple() {
    macro_rules! wide {
        ($($name:ident $field:ident $value:literal)*) => {
            $(#[derive(Component)] struct $name(u8);)*
            #[archetype]
            trait Wide { $(fn $field(&self) -> &$name;)* }
            #[derive(Bundle)]
            struct All { $($field: $name),* }
            #[manifest(archetypes(Wide))]
            struct Game;

            let mut world = World::new(Game);
            let wide = world.spawner::<dyn Wide>().spawn(All { $($field: $name($value)),* });
            let wide = world.view(wide).unwrap();
            assert_eq!([$(wide.$field().0),*], [$($value),*]);
        };
    }
    wide!(A a 1 B b 2 C c 3 D d 4 E e 5 F f 6 G g 7 H h 8 I i 9 J j 10 K k 11 L l 12 M m 13 N n 14 O o 15 P p 16 Q q 17 R r 18);
}
