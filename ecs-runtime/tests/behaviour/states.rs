//! States: an entity has exactly one member of each `#[one_of]` group.

use ecs_runtime::Manifest;

use crate::siege::*;

fn states(world: &World<impl Manifest>, entity: Entity) -> Vec<&'static str> {
    let all = [
        world.has::<Idle>(entity).then_some("idle"),
        world.has::<Aiming>(entity).then_some("aiming"),
        world.has::<Reloading>(entity).then_some("reloading"),
        world.has::<Grappling>(entity).then_some("grappling"),
    ];
    all.into_iter().flatten().collect()
}

fn aiming() -> Aiming {
    Aiming("north".into())
}

#[system]
fn note_woken(mut woken: Removed<Idle>, mut log: ResMut<Log>) {
    log.note(ids_of(woken.read()));
}

#[test]
fn a_state_displaces_the_current_one_which_shows_in_removed() {
    let mut world = siege!(systems(note_woken));
    let (_, turret) = turret!(world);
    assert_eq!(world.insert(turret, Idle), Ok(Some(Idle)));
    assert_eq!(tick(&mut world), noted([ids![]]));

    assert_eq!(world.insert(turret, aiming()), Ok(None));
    assert_eq!(states(&world, turret.erase()), ["aiming"]);
    assert_eq!(tick(&mut world), noted([ids![turret]]));

    assert_eq!(world.insert(turret.erase(), Reloading(1)), Ok(None));
    assert_eq!(states(&world, turret.erase()), ["reloading"]);
}

#[test]
fn a_state_cannot_be_removed_through_an_erased_handle() {
    let mut world = siege!();
    let turret = turret!(world).1.erase();
    assert_eq!(
        world.remove::<Idle>(turret).unwrap_err().to_string(),
        "`Turret` needs exactly one state of `mode`, and the entity would have none"
    );
    assert!(world.remove::<Aiming>(turret).is_err());
    assert_eq!(states(&world, turret), ["idle"]);
}

#[test]
fn commands_keep_one_state() {
    #[each(dyn Turret)]
    fn wake(turret: Entity<dyn Turret>, mut commands: Commands) {
        commands.insert(turret, aiming());
        commands.insert(turret, Reloading(2));
        commands.remove::<Reloading>(turret.erase());
    }
    let mut world = siege!(systems(wake, note_woken));
    let (_, turret) = turret!(world);
    let report = world.tick().unwrap();
    let [skipped] = report.skipped() else {
        panic!("one command is refused")
    };
    assert!(matches!(skipped.reason(), EntityError::NoState { .. }));
    assert_eq!(states(&world, turret.erase()), ["reloading"]);
    assert_eq!(world.resources().log.0, noted([ids![turret]]));
}

#[test]
fn an_heir_has_the_group_in_batches_and_deferred_spawns() {
    #[each(dyn Base)]
    fn arm(base: Entity<dyn Base>, mut cannons: Spawner<dyn Cannon>, mut commands: Commands) {
        for cannon in cannons.spawn_batch((0..2).map(|n| (MountedOn(base), Heat(n), Idle))) {
            commands.insert(cannon, aiming());
        }
    }
    let mut world = siege!(systems(arm));
    let base = world.spawner::<dyn Base>().spawn(Cell(0));
    let batch = (0..2).map(|n| (Reloading(n), Heat(n), MountedOn(base)));
    world.spawner::<dyn Cannon>().spawn_batch(batch);
    world.tick().unwrap();
    let cannons = world.query::<dyn Cannon, Entity>();
    assert_eq!(
        Vec::from_iter(cannons.iter().map(|cannon| states(&world, cannon.erase()))),
        [["reloading"], ["reloading"], ["aiming"], ["aiming"]]
    );
}

#[test]
fn convert_carries_a_state_unless_one_is_given() {
    let mut world = siege!(systems(note_woken));
    let (_, turret) = turret!(world);
    let cannon = world.spawner::<dyn Cannon>().convert(turret, ()).unwrap();
    let mut cannons = world.spawner::<dyn Cannon>();
    cannons.convert(cannon.erase(), None::<Aiming>).unwrap();
    assert_eq!(states(&world, cannon.erase()), ["idle"]);
    assert_eq!(tick(&mut world), noted([ids![]]));

    let mut cannons = world.spawner::<dyn Cannon>();
    cannons.convert(cannon, aiming()).unwrap();
    assert_eq!(states(&world, cannon.erase()), ["aiming"]);
    assert_eq!(tick(&mut world), noted([ids![cannon]]));

    let mut turrets = world.spawner::<dyn Turret>();
    turrets.convert(cannon, Reloading(1)).unwrap();
    assert_eq!(states(&world, turret.erase()), ["reloading"]);
}

#[test]
fn an_erased_convert_needs_exactly_one_state_given_or_carried() {
    let mut world = siege!();
    let (base, _) = turret!(world);
    let parts = || (MountedOn(base), Heat(0));
    let mut junk = world.spawner::<dyn Junk>();
    let none = junk.spawn(()).erase();
    let one = junk.spawn(aiming()).erase();
    let two = junk.spawn((Idle, aiming())).erase();

    let mut turrets = world.spawner::<dyn Turret>();
    let refused = turrets.convert(none, parts());
    assert!(matches!(refused, Err(EntityError::NoState { .. })));
    let refused = turrets.convert(two, parts());
    assert!(matches!(refused, Err(EntityError::TwoStates { .. })));
    assert_eq!(states(&world, two), ["idle", "aiming"]);
    assert_eq!(world.query::<dyn Junk, ()>().count(), 3);

    let mut turrets = world.spawner::<dyn Turret>();
    turrets.convert(one, parts()).unwrap();
    turrets.convert(two, (parts(), Reloading(1))).unwrap();
    assert_eq!(states(&world, one), ["aiming"]);
    assert_eq!(states(&world, two), ["reloading"]);
}

#[test]
fn queries_on_different_states_write_one_component_together() {
    #[system]
    fn exchange(
        mut idle: Query<dyn Turret, &mut Heat, With<Idle>>,
        mut aiming: Query<dyn Turret, (&mut Heat, &Aiming)>,
    ) {
        for (cold, (hot, _)) in idle.iter_mut().zip(aiming.iter_mut()) {
            std::mem::swap(cold, hot);
        }
    }
    let mut world = siege!(systems(exchange));
    let (base, idle) = turret!(world);
    let mut turrets = world.spawner::<dyn Turret>();
    let hot = turrets.spawn((MountedOn(base), Heat(9), aiming()));
    world.tick().unwrap();
    assert_eq!(
        [idle, hot].map(|it| world.get::<Heat>(it).unwrap().0),
        [9, 0]
    );
}

#[test]
fn each_group_has_its_own_state() {
    #[derive(Component)]
    struct Lit;
    #[derive(Component)]
    struct Dark;
    #[archetype]
    trait Lamp {
        #[one_of(mode)]
        fn idle(&self) -> Option<&Idle>;
        #[one_of(light)]
        fn lit(&self) -> Option<&Lit>;
        #[one_of(mode)]
        fn aiming(&self) -> Option<&Aiming>;
        #[one_of(light)]
        fn dark(&self) -> Option<&Dark>;
    }
    #[manifest(archetypes(Lamp))]
    struct Street;

    let mut world = World::new(Street);
    let mut lamps = world.spawner::<dyn Lamp>();
    let lamps = Vec::from_iter(lamps.spawn_batch([(Idle, Dark), (Idle, Dark)]));
    world.insert(lamps[0], Lit).unwrap();
    world.insert(lamps[1], aiming()).unwrap();
    let all = world.query::<dyn Lamp, (Option<&Idle>, Option<&Dark>)>();
    let found = all
        .iter()
        .map(|(idle, dark)| (idle.is_some(), dark.is_some()));
    assert_eq!(Vec::from_iter(found), [(true, false), (false, true)]);
}

/// The build cannot tell one instantiation from another, so the world checks what it could not.
mod generic {
    use super::*;

    #[derive(Component)]
    struct Gear<const N: u8>;

    #[archetype]
    trait Car {
        #[one_of(gear)]
        fn first(&self) -> Option<&Gear<1>>;
        #[one_of(gear)]
        fn second(&self) -> Option<&Gear<2>>;
    }

    #[manifest(archetypes(Car))]
    struct Road;

    #[test]
    fn two_states_are_refused_in_convert() {
        let mut world = World::new(Road);
        let mut cars = world.spawner::<dyn Car>();
        let car = cars.spawn(Gear::<1>);
        let refused = cars.convert(car, (Gear::<1>, Gear::<2>));
        assert!(matches!(refused, Err(EntityError::TwoStates { .. })));

        world.insert(car, Gear::<2>).unwrap();
        let gears = world.query::<dyn Car, (Option<&Gear<1>>, Option<&Gear<2>>)>();
        assert!(matches!(gears.single(), Ok((None, Some(_)))));
    }

    #[test]
    fn a_state_that_an_heir_declares_as_an_optional_is_refused() {
        #[archetype]
        trait Van: Car {
            fn crawler(&self) -> Option<&Gear<1>>;
        }
        #[manifest(archetypes(Van))]
        struct Depot;

        let error = World::try_new(Depot).err().unwrap().to_string();
        assert!(error.contains("`Van` has `Gear<1>`"), "{error}");
    }
}
