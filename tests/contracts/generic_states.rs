//! Instantiations of one generic type as states. The build lets them pass, and `World::new` decides.

use ecs_runtime::prelude::*;

use crate::generics::assert_refused;

#[derive(Component)]
struct Mode<const N: u8>;
#[derive(Component)]
struct Off;
#[derive(Component)]
struct Heat(u32);

/// One group has two instantiations, another has one, and one more is a plain optional.
#[archetype]
trait Engine {
    fn heat(&self) -> &Heat;
    fn boost(&self) -> Option<&Mode<9>>;

    #[one_of(gear)]
    fn low(&self) -> Option<&Mode<1>>;
    #[one_of(gear)]
    fn high(&self) -> Option<&Mode<2>>;

    #[one_of(fan)]
    fn blowing(&self) -> Option<&Mode<3>>;
    #[one_of(fan)]
    fn off(&self) -> Option<&Off>;
}

#[archetype]
trait Scrap {
    fn heat(&self) -> &Heat;
}

#[manifest(archetypes(Engine, Scrap))]
struct Garage;

fn modes(world: &World<Garage>, engine: Entity<dyn Engine>) -> [bool; 5] {
    let view = world.view::<dyn Engine>(engine).unwrap();
    [
        view.low().is_some(),
        view.high().is_some(),
        view.blowing().is_some(),
        view.off().is_some(),
        view.boost().is_some(),
    ]
}

#[test]
fn each_instantiation_displaces_only_its_own_group() {
    let mut world = World::new(Garage);
    let engine = world
        .spawner::<dyn Engine>()
        .spawn((Heat(0), Mode::<1>, Mode::<3>, Mode::<9>));
    world.insert(engine, Mode::<2>).unwrap();
    assert_eq!(modes(&world, engine), [false, true, true, false, true]);
    world.insert(engine, Off).unwrap();
    world.remove::<Mode<9>>(engine).unwrap();
    assert_eq!(modes(&world, engine), [false, true, false, true, false]);
    assert!(world.remove::<Mode<2>>(engine.erase()).is_err());
}

#[test]
fn a_conversion_is_judged_when_it_runs() {
    let mut world = World::new(Garage);
    let scrap = world.spawner::<dyn Scrap>().spawn(Heat(0));
    let mut engines = world.spawner::<dyn Engine>();
    let none = engines.convert(scrap, (Mode::<9>, Off)).unwrap_err();
    assert!(
        none.to_string()
            .contains("`gear`, and the entity would have none"),
        "{none}"
    );
    let two = engines
        .convert(scrap, (Mode::<1>, Mode::<2>, Off))
        .unwrap_err();
    assert!(
        two.to_string()
            .contains("`gear`, and the entity would have several"),
        "{two}"
    );
    let engine = engines.convert(scrap, (Mode::<1>, Mode::<9>, Off)).unwrap();
    assert_eq!(modes(&world, engine), [true, false, false, true, true]);
}

#[test]
fn queries_that_states_keep_apart_are_accepted() {
    #[system]
    fn by_gear(
        mut low: Query<dyn Engine, &mut Heat, (With<Mode<1>>, With<Mode<9>>, With<Off>)>,
        mut high: Query<dyn Engine, &mut Heat, (With<Mode<2>>, Without<Off>)>,
    ) {
        low.for_each(|heat| heat.0 += 1);
        high.for_each(|heat| heat.0 += 10);
    }

    #[system]
    fn by_exclusion(
        mut low: Query<dyn Engine, &mut Heat, Without<Mode<2>>>,
        _high: Query<dyn Engine, &mut Heat, Without<Mode<1>>>,
    ) {
        low.for_each(|heat| heat.0 += 100);
    }

    #[manifest(archetypes(Engine), systems(by_gear, by_exclusion))]
    struct Track;

    let mut world = World::new(Track);
    let mut engines = world.spawner::<dyn Engine>();
    let low = engines.spawn((Heat(0), Mode::<1>, Mode::<9>, Off));
    let high = engines.spawn((Heat(0), Mode::<2>, Mode::<3>));
    world.tick().unwrap();
    assert_eq!(
        [low, high].map(|it| world.get::<Heat>(it).unwrap().0),
        [101, 10]
    );
}

/// The build accepts a system with these parameters, and `World::try_new` refuses it.
macro_rules! assert_system_refused {
    (($($parameters:tt)*), $words:expr) => {{
        #[system]
        fn run($($parameters)*) {}

        #[manifest(archetypes(Engine), systems(run))]
        struct Track;

        assert_refused(Track, &$words);
    }};
}

#[test]
fn try_new_refuses_queries_that_no_state_suits() {
    assert_system_refused!(
        (_both: Query<dyn Engine, (&Mode<1>, &Mode<2>)>),
        ["unsatisfiable_query", "only one of `Mode<1>` and `Mode<2>`"]
    );
    assert_system_refused!(
        (_neither: Query<dyn Engine, (), (Without<Mode<3>>, Without<Off>)>),
        ["unsatisfiable_query", "excludes them all"]
    );
}

#[test]
fn try_new_refuses_a_conflict_across_groups_or_with_a_plain_optional() {
    assert_system_refused!(
        (_a: Query<dyn Engine, &mut Heat, With<Mode<1>>>, _b: Query<dyn Engine, &Heat, With<Mode<3>>>),
        ["conflicting_access", "`Heat`"]
    );
    assert_system_refused!(
        (_a: Query<dyn Engine, &mut Heat, With<Mode<1>>>, _b: Query<dyn Engine, &Heat, With<Mode<9>>>),
        ["conflicting_access", "`Heat`"]
    );
}

#[test]
fn try_new_refuses_a_state_that_is_declared_again() {
    #[archetype]
    trait Turbine: Engine {
        fn fast(&self) -> Option<&Mode<2>>;
    }

    #[archetype]
    trait Pump {
        #[one_of(gear)]
        fn low(&self) -> Option<&Mode<1>>;
        #[one_of(gear)]
        fn slow(&self) -> Option<&Mode<1>>;
    }

    #[manifest(archetypes(Turbine, Pump))]
    struct Plant;

    assert_refused(
        Plant,
        &[
            "`Turbine` has `Mode<2>` both as a state of `gear`",
            "`Pump` has `Mode<1>` twice as a state of `gear`",
        ],
    );
}

#[test]
fn a_required_instantiation_can_stand_beside_states_in_either_order() {
    #[archetype(abstract)]
    trait Geared {
        #[one_of(gear)]
        fn low(&self) -> Option<&Mode<1>>;
        #[one_of(gear)]
        fn off(&self) -> Option<&Off>;
    }
    #[archetype(abstract)]
    trait Boosted {
        fn boost(&self) -> &Mode<9>;
    }
    #[archetype]
    trait Car: Geared + Boosted {}
    #[archetype]
    trait Van: Boosted + Geared {}

    #[manifest(archetypes(Car, Van))]
    struct Road;

    let mut world = World::new(Road);
    world.spawner::<dyn Car>().spawn((Mode::<9>, Off));
    world.spawner::<dyn Van>().spawn((Mode::<9>, Mode::<1>));
    assert_eq!(world.query::<dyn Boosted, &Mode<9>>().count(), 2);
    assert_eq!(world.query::<dyn Geared, &Mode<1>>().count(), 1);
}
