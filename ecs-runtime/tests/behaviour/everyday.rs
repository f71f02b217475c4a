//! The small conveniences: on `Mut`, readers, handles and errors, and for all entities at once.

mod in_the_fleet {
    use ecs_runtime::{Entered, Left};

    use crate::fleet::*;

    #[derive(Message)]
    struct Ping(u32);

    #[test]
    fn set_if_neq_changes_only_what_differs() {
        #[each(dyn Ship)]
        fn repair(mut hull: Mut<Hull>, mut log: ResMut<Log>) {
            log.note(hull.set_if_neq(Hull(10)));
        }

        let mut world = world!(systems(repair));
        let all = ships!(world, 3);
        world.insert(all[1], Hull(4)).unwrap();
        assert_eq!(tick(&mut world), ["false", "true", "false"]);
        let changed = world.query_filtered::<dyn Ship, (Entity, &Hull), Changed<Hull>>();
        assert_eq!(changed.single(), Ok((all[1], &Hull(10))));
    }

    #[test]
    fn clearing_skips_a_batch_for_one_reader_only() {
        #[system]
        fn send(mut pings: MessageWriter<Ping>) {
            pings.write(Ping(0));
            pings.write_batch([]);
            pings.write_batch((1..4).map(Ping));
        }

        #[system]
        fn skim(mut pings: MessageReader<Ping>, mut log: ResMut<Log>) {
            let first = pings.read().next().map(|ping| ping.0);
            let was_empty = pings.is_empty();
            pings.clear();
            let unread = pings.read().len();
            log.note((first, was_empty, pings.is_empty(), unread, pings.lost()));
        }

        #[system]
        fn listen(mut pings: MessageReader<Ping>, mut log: ResMut<Log>) {
            log.note(Vec::from_iter(pings.read().map(|ping| ping.0)));
            assert!(pings.is_empty());
        }

        let mut world = world!(systems(send, skim, listen));
        for _ in 0..2 {
            let expected = ["(Some(0), false, true, 0, 0)", "[0, 1, 2, 3]"];
            assert_eq!(tick(&mut world), expected);
        }
    }

    #[test]
    fn logs_stay_unread_until_they_are_cleared() {
        #[system]
        fn look(a: Entered<dyn Ship>, b: Left<dyn Ship>, c: Removed<Hull>, mut log: ResMut<Log>) {
            log.note([a.is_empty(), b.is_empty(), c.is_empty()].map(u8::from));
        }

        #[system]
        fn clear(
            mut a: Entered<dyn Ship>,
            mut b: Left<dyn Ship>,
            mut c: Removed<Hull>,
            mut log: ResMut<Log>,
        ) {
            log.note([a.is_empty(), b.is_empty(), c.is_empty()].map(u8::from));
            a.clear();
            b.clear();
            c.clear();
        }

        let mut world = world!(systems(clear, look));
        assert_eq!(tick(&mut world), ["[1, 1, 1]", "[1, 1, 1]"]);
        let all = ships!(world, 2);
        assert_eq!(tick(&mut world), ["[0, 1, 1]", "[0, 1, 1]"]);
        world.despawn(all[0]).unwrap();
        assert_eq!(tick(&mut world), ["[1, 0, 0]", "[0, 0, 0]"]);
        assert_eq!(tick(&mut world), ["[1, 1, 1]", "[0, 0, 0]"]);
    }

    #[test]
    fn despawn_all_takes_heirs_and_spares_other_kinds() {
        #[archetype]
        trait Unlisted {}

        let mut world = world!();
        let old = ships!(world, 70);
        world.insert(old[65], Cargo("tea".into())).unwrap();
        world.insert(old[0], Frozen).unwrap();
        world
            .spawner::<dyn Flagship>()
            .spawn((Position(-1), Hull(1)));
        world.spawner::<dyn Wreck>().spawn((Position(-2), Scrap(1)));
        world.despawn_all::<dyn Unlisted>();
        assert_eq!(world.entity_count(), 72);

        world.despawn_all::<dyn Ship>();
        assert_eq!((all_positions(&world), world.entity_count()), (vec![-2], 1));
        ships!(world, 70);
        assert!(old.iter().all(|&ship| !world.contains(ship)));
        let mut new = world.query::<dyn Ship, View>().into_iter();
        assert!(new.all(|ship| ship.cargo().is_none() && ship.frozen().is_none()));

        world.despawn_all::<dyn Placed>();
        assert_eq!(world.entity_count(), 0);
    }

    #[test]
    fn the_command_takes_what_is_there_when_it_applies() {
        #[system]
        fn restart(
            mut commands: Commands,
            mut ships: Spawner<dyn Ship>,
            entities: Entities,
            mut log: ResMut<Log>,
        ) {
            ships.spawn((Position(-1), Hull(1)));
            commands.despawn_all::<AnyArchetype>();
            ships.spawn((Position(-2), Hull(1)));
            log.note((entities.len(), entities.is_empty()));
        }

        let mut world = world!(systems(restart));
        world.set_strict(true);
        assert_eq!(tick(&mut world), ["(0, true)"]);
        world.spawner::<dyn Wreck>().spawn((Position(5), Scrap(1)));
        assert_eq!(tick(&mut world), ["(2, false)"]);
        assert_eq!(all_positions(&world), [-2]);
    }

    #[test]
    fn same_as_follows_an_entity_and_not_its_slot() {
        let mut world = world!();
        let ship = ships!(world, 1)[0];
        let wreck = world
            .spawner::<dyn Wreck>()
            .convert(ship, Scrap(1))
            .unwrap();
        assert!(ship.same_as(wreck) && wreck.erase().same_as(ship));
        world.despawn(wreck).unwrap();
        assert!(!ships!(world, 1)[0].same_as(wreck));
    }

    #[test]
    fn a_query_shows_its_binding_and_count() {
        let mut world = world!();
        let all = ships!(world, 3);
        world.insert(all[0], Frozen).unwrap();
        let free = world.query_filtered_mut::<AnyArchetype, &mut Hull, Without<Frozen>>();
        let expected = r#"Query { binding: "AnyArchetype", count: 2 }"#;
        assert_eq!(format!("{free:?}"), expected);
    }
}

mod in_the_siege {
    use crate::siege::*;

    #[test]
    fn queries_and_lookups_are_debug_whatever_their_components() {
        let mut world = siege!();
        turret!(world);
        let query = world.query::<dyn Turret, &MountedOn>();
        let lookup = world.lookup::<dyn Turret, MountedOn>();
        assert_eq!(
            format!("{query:?} {lookup:?}"),
            r#"Query { binding: "Turret", count: 1 } Lookup { binding: "Turret", component: "MountedOn" }"#
        );
    }

    #[test]
    fn despawn_all_is_a_despawn_of_each_from_last_to_first() {
        #[system]
        fn note(mut left: Left<AnyArchetype>, mut lost: Removed<Target>, mut log: ResMut<Log>) {
            log.note(ids_of(left.read()));
            log.note(ids_of(lost.read()));
        }

        let outcomes = [true, false].map(|at_once| {
            let mut world = siege!(systems(note));
            let [a, b, c, d] = creeps!(world, [0; 4]);
            let boss = world.spawner::<dyn Boss>().spawn(Cell(0));
            let [(_, aiming), (_, holding)] = [turret!(world), turret!(world)];
            // The first despawn takes a row out of the middle of the same table.
            world.insert(b, Follows(d)).unwrap();
            world.insert(a, Target(c)).unwrap();
            world.insert(aiming, Target(boss.upcast())).unwrap();
            world.insert(holding, Grappling(a)).unwrap();

            if at_once {
                world.despawn_all::<dyn Creep>();
            } else {
                for creep in [d, c, a, boss.upcast()] {
                    world.despawn(creep).unwrap();
                }
            }
            let expected = [ids![d, b, c, a, holding, boss], ids![a, aiming]];
            assert_eq!(tick(&mut world), noted(expected));
            assert_eq!(world.lookup::<dyn Creep, Cell>().of(&Cell(0)).count(), 0);
            assert_eq!(world.entity_count(), 3);
            creeps!(world, [0; 7])
        });
        assert_eq!(outcomes[0], outcomes[1], "later ids are the same too");
    }
}

mod in_a_bad_manifest {
    use ecs_runtime::prelude::*;

    #[derive(Component, Resource)]
    struct Stock<const N: usize>;

    #[archetype]
    trait Shelf {
        fn stock(&self) -> &Stock<0>;
    }

    #[archetype]
    trait Bin: Shelf {
        fn again(&self) -> Option<&Stock<0>>;
    }

    #[system]
    fn sell(_: Res<Stock<1>>) {}

    #[system]
    fn count(_: Res<Stock<0>>) {}

    #[system]
    fn fill(_: ResMut<Stock<0>>) {}

    #[manifest(archetypes(Bin), systems(sell, parallel(count, fill)))]
    struct Shop(Stock<0>);

    #[test]
    fn each_mistake_has_its_lint_and_its_system() {
        let error = World::try_new(Shop(Stock)).unwrap_err();
        assert_eq!(error.manifest(), "Shop");
        let mistakes = error.mistakes();
        assert_eq!(
            Vec::from_iter(mistakes.iter().map(|each| (each.lint(), each.system()))),
            [
                ("invalid_contract", None),
                ("missing_resource", Some("sell")),
                ("conflicting_access", Some("fill")),
            ]
        );
        let messages = Vec::from_iter(mistakes.iter().map(|each| each.message())).join("\n\n");
        let expected = format!(
            "the manifest `Shop` is not valid:\n\n{messages}\n\n`cargo contract-check` shows these in the source"
        );
        assert_eq!([error.to_string(), format!("{error:?}")], [&*expected; 2]);
        assert_eq!(error, error.clone());
    }
}
