//! Each manifest here would fail the build, and `World::new`, without its waiver.

use ecs_runtime::__private::{System, declared};
use ecs_runtime::prelude::*;
use ecs_runtime::{Archetype, Manifest};
use ui_tests::{Frozen, Hull, Placed, Position, Scrap, Ship, Velocity, Wreck};

/// Ticks a world with one ship, and returns how many commands were skipped.
macro_rules! tick {
    ($manifest:expr) => {{
        let mut world = World::new($manifest);
        world
            .spawner::<dyn Ship>()
            .spawn((Position(0.0), Velocity(0.0), Hull(1)));
        world.tick().unwrap().skipped().len()
    }};
}

#[test]
fn on_a_system_of_each_form() {
    #[system]
    #[contract(allow(unsatisfiable_query, unregistered_archetype, reason = "not yet"))]
    fn below(ships: Query<dyn Ship, (), Without<Hull>>, wrecks: Query<dyn Wreck, &Scrap>) {
        assert!(ships.is_empty() && wrecks.is_empty());
    }

    #[contract(allow(undeclared_component, reason = "not yet"))]
    #[each(dyn Ship)]
    fn above(_scrap: &mut Scrap) {
        panic!("no ship has scrap");
    }

    #[derive(Default)]
    struct Stateful;

    #[system]
    #[contract(allow(undeclared_component, reason = "not yet"))]
    impl Stateful {
        #[phase]
        fn look(&mut self, scrap: Query<dyn Ship, Has<Scrap>>, hulls: Query<dyn Placed, &Hull>) {
            assert_eq!((scrap.single().unwrap(), hulls.count()), (false, 1));
        }
    }

    #[manifest(archetypes(Ship), systems(below, above, Stateful))]
    struct Game;

    assert_eq!(tick!(Game), 0);
    assert_eq!(<above as System>::__DESC.waivers[0].reason, "not yet");
}

#[test]
fn on_an_archetype() {
    #[archetype]
    #[contract(allow(unregistered_archetype, reason = "not yet"))]
    trait Station {}

    #[contract(allow(unsatisfiable_query, reason = "not yet"))]
    #[archetype(abstract)]
    trait Armed {}

    #[system]
    fn build(armed: Query<dyn Armed>, built: Query<dyn Station>, mut new: Spawner<dyn Station>) {
        assert!(armed.is_empty() && built.is_empty());
        new.spawn(());
    }

    #[manifest(archetypes(Ship), systems(build))]
    struct Game;

    assert_eq!(tick!(Game), 1);
}

#[test]
fn on_a_manifest() {
    #[system]
    fn look(ships: Query<dyn Ship, (), Without<Hull>>, wrecks: Query<dyn Wreck>) {
        assert!(ships.is_empty() && wrecks.is_empty());
    }

    #[schedule(look)]
    struct Nested;

    #[manifest(archetypes(Ship), systems(Nested))]
    #[contract(allow(unsatisfiable_query, reason = "not yet"))]
    #[contract(allow(unregistered_archetype, reason = "not yet"))]
    struct Game;

    assert_eq!(tick!(Game), 0);
    assert_eq!(Game::__DESC.waivers.len(), 2);
}

/// Their lints are the checker's, so the build only has to hand them on.
#[test]
fn on_a_member_and_a_message() {
    #[archetype]
    trait Comet {
        #[contract(allow(dead_optional, reason = "the host reads it"))]
        fn frozen(&self) -> Option<&Frozen>;
    }

    #[derive(Message)]
    #[contract(allow(unread_message, reason = "so it does this"))]
    struct Sighting;

    let on_member = &declared(<dyn Comet>::__DESC).members[0].waivers[0];
    assert_eq!(
        (on_member.lint, on_member.reason),
        ("dead_optional", "the host reads it")
    );
    let on_message = &<Sighting as Message>::__DESC.waivers[0];
    assert_eq!(
        (on_message.lint, on_message.reason),
        ("unread_message", "so it does this")
    );
}

#[test]
fn of_a_relations_target_on_the_member_the_archetype_or_the_manifest() {
    #[derive(Component)]
    #[component(relation)]
    struct Tows(Entity<dyn Wreck>);

    #[archetype]
    trait Tug {
        #[contract(allow(unregistered_archetype, reason = "not yet"))]
        fn tows(&self) -> Option<&Tows>;
    }

    /// The first declaration's waiver holds for an heir that repeats the member.
    #[archetype]
    trait OceanTug: Tug {
        fn hauls(&self) -> Option<&Tows>;
    }

    #[archetype]
    #[contract(allow(unregistered_archetype, reason = "not yet"))]
    trait Barge {
        fn tows(&self) -> Option<&Tows>;
    }

    #[archetype]
    trait Ferry {
        fn tows(&self) -> Option<&Tows>;
    }

    #[manifest(archetypes(Ship, Tug, OceanTug, Barge))]
    struct Harbour;

    #[manifest(archetypes(Ship, Ferry))]
    #[contract(allow(unregistered_archetype, reason = "not yet"))]
    struct Strait;

    assert_eq!((tick!(Harbour), tick!(Strait)), (0, 0));
}
