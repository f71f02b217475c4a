//! Deferred commands and spawns, and the tick's report.

use std::sync::Arc;

use ecs_runtime::{EntityError, Skipped};

use crate::fleet::*;

#[system]
fn list(all: Query<dyn Placed, &Position>, mut log: ResMut<Log>) {
    log.note(positions(&all));
}

#[test]
fn commands_apply_after_the_last_phase_and_before_the_next_step() {
    #[derive(Default)]
    struct Yard;
    #[system]
    impl Yard {
        #[phase]
        fn build(&mut self, mut wrecks: Spawner<dyn Wreck>) {
            wrecks.spawn((Position(5), Scrap(0)));
        }
        #[after]
        fn look(&mut self, all: Query<dyn Placed, &Position>, log: ResMut<Log>) {
            list(all, log);
        }
    }
    assert_eq!(tick(&mut world!(systems(Yard, list))), ["[]", "[5]"]);
}

#[test]
fn spawners_and_commands_share_one_queue_and_a_new_handle_works_at_once() {
    #[system]
    fn build(mut ships: Spawner<dyn Ship>, mut wrecks: Spawner<dyn Wreck>, mut commands: Commands) {
        let ship = ships.spawn((Position(1), Hull(1), Shield(1)));
        commands.remove::<Shield>(ship);
        commands.insert(ship, Shield(2));
        let batch: Vec<_> = ships
            .spawn_batch((2..5).map(|n| (Position(n), Hull(1))))
            .collect();
        commands.insert(batch[0], Cargo("tea".into()));
        let wreck = wrecks.convert(batch[0], Scrap(1));
        commands.insert(wreck, Scrap(2));
        commands.despawn(batch[1]);
    }
    let mut world = world!(systems(build));
    assert!(world.tick().unwrap().skipped().is_empty());
    assert_eq!(all_positions(&world), [1, 4, 2]);
    assert_eq!(world.query::<dyn Ship, &Shield>().single(), Ok(&Shield(2)));
    let wreck = world.query::<dyn Wreck, (&Scrap, &Cargo)>().single();
    assert_eq!(wreck, Ok((&Scrap(2), &Cargo("tea".into()))));
}

#[test]
fn a_groups_commands_apply_in_listed_order() {
    #[each(dyn Ship)]
    fn one(ship: Entity<dyn Ship>, mut commands: Commands) {
        commands.insert(ship, Position(1));
    }
    #[each(dyn Ship)]
    fn two(ship: Entity<dyn Ship>, mut commands: Commands) {
        commands.insert(ship, Position(2));
    }
    let mut world = world!(systems(parallel(one, two), list, parallel(two, one), list));
    world.set_threads(2);
    ships!(world, 1);
    assert_eq!(tick(&mut world), ["[2]", "[1]"]);
}

#[derive(Component)]
struct Parcel(#[allow(dead_code)] Arc<()>);

#[derive(Resource, Default)]
struct Depot(Arc<()>);

#[archetype]
trait Courier {
    fn parcel(&self) -> Option<&Parcel>;
}

#[each(dyn Courier)]
fn too_late(
    courier: Entity<dyn Courier>,
    depot: Res<Depot>,
    mut commands: Commands,
    mut wrecks: Spawner<dyn Wreck>,
) {
    commands.despawn(courier);
    commands.insert(courier, Parcel(Arc::clone(&depot.0)));
    wrecks.spawn((Position(7), Scrap(0)));
}

#[schedule(too_late)]
struct Late;

#[manifest(archetypes(Courier, Wreck), systems(too_late, list), schedules(Late))]
#[derive(Default)]
struct Post {
    depot: Depot,
    log: Log,
}

#[test]
fn a_stale_command_is_skipped_reported_and_dropped_and_the_others_apply() {
    let mut world = World::new(Post::default());
    let courier = world.spawner::<dyn Courier>().spawn(());
    let report = world.tick().unwrap();
    let [skipped] = report.skipped() else {
        panic!("{report:?}")
    };
    assert_eq!(
        (skipped.system(), skipped.command()),
        ("too_late", "insert")
    );
    assert!(
        matches!(skipped.reason(), EntityError::Stale { entity, .. } if entity == courier.erase())
    );
    assert_eq!(Arc::strong_count(&world.resources().depot.0), 1);
    assert_eq!(world.resources().log.0, ["[7]"]);

    assert!(world.tick().unwrap().skipped().is_empty());
    world.spawner::<dyn Courier>().spawn(());
    assert_eq!(world.run::<Late>().unwrap().skipped().len(), 1);
}

#[test]
fn strict_mode_makes_a_skipped_command_an_error() {
    let mut world = World::new(Post::default());
    world.set_strict(true);
    world.spawner::<dyn Courier>().spawn(());
    let error = world.tick().unwrap_err();
    assert!(
        error
            .to_string()
            .starts_with("system `too_late` failed: `insert` was skipped: Entity(0v0) is stale")
    );
    assert_eq!(
        error.error().downcast_ref::<Skipped>(),
        error.report().skipped().first()
    );
    assert_eq!((world.ticks(), all_positions(&world)), (0, vec![7]));
    assert!(world.resources().log.0.is_empty());
}

#[test]
fn a_waived_spawn_of_an_unlisted_archetype_is_skipped() {
    #[system]
    #[contract(allow(unregistered_archetype, reason = "couriers come later"))]
    fn hire(mut couriers: Spawner<dyn Courier>, mut log: ResMut<Log>) {
        log.note(couriers.spawn(()));
    }
    let mut world = world!(systems(hire));
    let skipped = world.tick().unwrap().skipped()[0];
    assert_eq!(
        skipped.to_string(),
        "`spawn` was skipped: `Courier` is not among the manifest's archetypes"
    );
    assert_eq!(tick(&mut world), ["Entity(0v0)", "Entity(0v1)"]);
}

#[test]
fn an_insert_attaches_or_replaces_an_optional_and_marks_it_changed() {
    #[derive(Component, Clone, Copy, Debug, PartialEq)]
    #[component(tracked)]
    struct Stun(u8);

    #[archetype]
    trait Guard {
        fn stun(&self) -> Option<&Stun>;
    }

    #[derive(Resource, Default)]
    struct Orders {
        stuns: Vec<(Entity<dyn Guard>, u8)>,
        changed: Vec<u8>,
    }

    #[system]
    fn stun(mut orders: ResMut<Orders>, mut commands: Commands) {
        for (guard, turns) in orders.stuns.drain(..) {
            commands.insert(guard, Stun(turns));
        }
    }

    #[system]
    fn watch(stunned: Query<dyn Guard, &Stun, Changed<Stun>>, mut orders: ResMut<Orders>) {
        orders.changed = stunned.iter().map(|stun| stun.0).collect();
    }

    #[manifest(archetypes(Guard), systems(stun, watch))]
    #[derive(Default)]
    struct Castle {
        orders: Orders,
    }

    let mut world = World::new(Castle::default());
    let [a, b, c, gone] = [(); 4].map(|()| world.spawner::<dyn Guard>().spawn(()));
    world.despawn(gone).unwrap();
    // Each gives the orders, the changes that they make, and how many guards are then stunned.
    // With three inserts on three rows, a miscount would make `b` seem to have a value.
    for (stuns, changed, stunned) in [
        (vec![(a, 1), (c, 2), (c, 3), (gone, 4)], vec![1, 3], 2),
        (vec![(c, 5), (gone, 6)], vec![5], 2),
        (vec![(b, 7), (gone, 8)], vec![7], 3),
    ] {
        world.resources_mut().orders.stuns = stuns;
        assert_eq!(world.tick().unwrap().skipped().len(), 1);
        assert_eq!(world.resources().orders.changed, changed);
        assert_eq!(world.query::<dyn Guard, &Stun>().count(), stunned);
    }
}
