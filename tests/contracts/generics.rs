//! The build cannot tell instantiations of a generic type apart, so it accepts them, and
//! `World::new` decides.

use std::marker::PhantomData;

use ecs_runtime::Manifest;
use ecs_runtime::prelude::*;

#[derive(Default)]
struct Fire;
#[derive(Default)]
struct Ice;

#[derive(Component)]
struct Cooldown<T>(u32, PhantomData<T>);

#[derive(Resource, Default)]
struct Mana<T>(PhantomData<T>);

#[archetype]
trait Mage {
    fn fire(&self) -> &Cooldown<Fire>;
    fn ice(&self) -> Option<&Cooldown<Ice>>;
}

#[track_caller]
pub fn assert_refused(manifest: impl Manifest, words: &[&str]) {
    let error = World::try_new(manifest).unwrap_err().to_string();
    assert!(words.iter().all(|words| error.contains(words)), "{error}");
}

#[test]
fn instantiations_are_separate_components() {
    #[each(dyn Mage)]
    fn both(fire: &mut Cooldown<Fire>, ice: &mut Cooldown<Ice>) {
        (fire.0, ice.0) = (fire.0 + 1, ice.0 + 10);
    }

    #[each(dyn Mage, filter = Without<Cooldown<Ice>>)]
    fn only_fire(fire: &mut Cooldown<Fire>, _: ResMut<Mana<Fire>>, _: ResMut<Mana<Ice>>) {
        fire.0 += 100;
    }

    #[manifest(archetypes(Mage), systems(both, only_fire))]
    #[derive(Default)]
    struct Duel(Mana<Fire>, Mana<Ice>);

    let mut world = World::new(Duel::default());
    let fire = || Cooldown(0, PhantomData::<Fire>);
    let novice = world.spawner::<dyn Mage>().spawn(fire());
    let master = world
        .spawner::<dyn Mage>()
        .spawn((Cooldown(0, PhantomData::<Ice>), fire()));
    world.tick().unwrap();
    let cooldowns = |mage| {
        let view = world.view::<dyn Mage>(mage).unwrap();
        (view.fire().0, view.ice().map(|ice| ice.0))
    };
    assert_eq!(
        [novice, master].map(cooldowns),
        [(100, None), (1, Some(10))]
    );
}

#[system]
fn aliased(_a: Query<dyn Mage, &mut Cooldown<Fire>>, _b: Query<dyn Mage, &Cooldown<Fire>>) {}

#[manifest(archetypes(Mage), systems(aliased))]
struct Aliased;

#[test]
fn try_new_refuses_a_conflict() {
    assert_refused(
        Aliased,
        &[
            "conflicting_access",
            "`Cooldown<Fire>` of `Mage`",
            "`aliased`",
            "generics.rs",
        ],
    );
}

#[test]
#[should_panic = "conflicting_access"]
fn new_panics_on_it() {
    World::new(Aliased);
}

#[test]
fn try_new_refuses_an_unsatisfiable_query() {
    #[system]
    fn idle(_mages: Query<dyn Mage, (), Without<Cooldown<Fire>>>) {}

    #[manifest(archetypes(Mage), systems(idle))]
    struct Duel;

    assert_refused(
        Duel,
        &["unsatisfiable_query", "Without<Cooldown<Fire>>", "`idle`"],
    );
}

#[test]
fn try_new_refuses_an_undeclared_instantiation() {
    #[system]
    fn peek(_mages: Query<dyn Mage, Has<Cooldown<u8>>>) {}

    #[manifest(archetypes(Mage), systems(peek))]
    struct Duel;

    assert_refused(Duel, &["undeclared_component", "names `Cooldown<u8>`"]);
}

#[test]
fn try_new_refuses_required_and_optional() {
    #[archetype]
    trait Warlock: Mage {
        fn maybe_fire(&self) -> Option<&Cooldown<Fire>>;
    }

    #[manifest(archetypes(Warlock))]
    struct Duel;

    assert_refused(
        Duel,
        &["`Warlock` has `Cooldown<Fire>` both as required and as optional"],
    );
}

#[test]
fn try_new_refuses_a_missing_or_repeated_resource() {
    #[system]
    fn chill(_mana: Res<Mana<Ice>>) {}

    #[manifest(systems(chill))]
    #[derive(Default)]
    struct Duel(Mana<Fire>, Mana<Fire>);

    assert_refused(
        Duel::default(),
        &[
            "missing_resource",
            "type `Mana<Ice>`",
            "two fields hold `Mana<Fire>`",
        ],
    );
}

#[test]
fn a_conversion_that_lacks_an_instantiation_is_an_error() {
    #[archetype]
    trait IceMage {
        fn ice(&self) -> &Cooldown<Ice>;
    }

    #[manifest(archetypes(Mage, IceMage))]
    struct Duel;

    let mut world = World::new(Duel);
    let mage = world
        .spawner::<dyn Mage>()
        .spawn(Cooldown(0, PhantomData::<Fire>));
    let error = world
        .spawner::<dyn IceMage>()
        .convert(mage, ())
        .unwrap_err();
    assert!(error.to_string().contains("Cooldown"), "{error}");
    assert!(world.contains(mage));
}
