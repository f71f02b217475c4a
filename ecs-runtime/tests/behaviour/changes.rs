//! `Added`, `Changed`, `Mut` and `Removed`.

use crate::fleet::*;

#[system]
fn watch(
    added: Query<dyn Ship, &Position, Added<Hull>>,
    changed: Query<dyn Ship, &Position, Changed<Hull>>,
    mut log: ResMut<Log>,
) {
    log.note((positions(&added), positions(&changed)));
}

#[test]
fn a_first_run_sees_everything_and_later_ones_what_is_new() {
    let mut world = world!(systems(watch));
    let ships = ships!(world, 3);
    assert_eq!(tick(&mut world), ["([0, 1, 2], [0, 1, 2])"]);
    assert_eq!(tick(&mut world), ["([], [])"]);
    world.get_mut::<Hull>(ships[0]).unwrap();
    world.insert(ships[2], Hull(1)).unwrap();
    assert_eq!(tick(&mut world), ["([2], [0, 2])"]);
}

#[test]
fn changes_are_relative_to_each_systems_own_last_run() {
    #[each(dyn Ship, filter = With<Frozen>)]
    fn chill(_: &mut Hull) {}
    #[schedule(watch)]
    struct Rarely;
    let mut world = world!(systems(watch, chill, watch), schedules(Rarely));
    let ships = ships!(world, 2);
    world.run::<Rarely>().unwrap();
    tick(&mut world);
    world.insert(ships[1], Frozen).unwrap();
    assert_eq!(tick(&mut world), ["([], [])", "([], [1])"]);
    world.remove::<Frozen>(ships[1]).unwrap();
    assert_eq!(tick(&mut world), ["([], [1])", "([], [])"]);
    tick(&mut world);
    world.run::<Rarely>().unwrap();
    assert_eq!(logged(&mut world), ["([], [1])"]);
}

#[test]
fn a_mutable_reference_stamps_what_it_yields_and_mut_only_what_is_written() {
    #[system]
    fn first_only(mut hulls: Query<dyn Ship, &mut Hull>) {
        assert_eq!((hulls.iter().count(), hulls.count()), (3, 3));
        hulls.iter_mut().next();
    }
    #[each(dyn Ship)]
    fn last_only(position: &Position, mut hull: Mut<Hull>) {
        if position.0 == 2 && hull.0 > 0 {
            hull.0 -= 1;
        }
    }
    let mut world = world!(systems(first_only, watch, last_only, watch));
    ships!(world, 3);
    tick(&mut world);
    assert_eq!(tick(&mut world), ["([], [0, 2])", "([], [0, 2])"]);
}

#[test]
fn stamps_follow_their_entity_through_despawns_and_conversions() {
    let mut world = world!(systems(watch));
    let ships = ships!(world, 4);
    tick(&mut world);
    world.get_mut::<Hull>(ships[3]).unwrap();
    world.get_mut::<Hull>(ships[1]).unwrap();
    world.despawn(ships[0]).unwrap();
    world
        .spawner::<dyn Flagship>()
        .convert(ships[1], ())
        .unwrap();
    world
        .spawner::<dyn Flagship>()
        .convert(ships[2], ())
        .unwrap();
    assert_eq!(tick(&mut world), ["([], [3, 1])"]);
}

#[test]
fn a_system_sees_its_commands_but_never_its_direct_writes() {
    #[derive(Default)]
    struct Mechanic {
        has_run: bool,
    }
    #[system]
    impl Mechanic {
        #[phase]
        fn write(
            &mut self,
            mut hulls: Query<dyn Ship, (Entity, &mut Hull)>,
            mut commands: Commands,
        ) {
            let (first, _) = hulls.iter_mut().reduce(|first, _| first).unwrap();
            if !std::mem::replace(&mut self.has_run, true) {
                commands.insert(first, Hull(1));
            }
        }
        #[phase]
        fn read(
            &mut self,
            changed: Query<dyn Ship, &Position, Changed<Hull>>,
            mut log: ResMut<Log>,
        ) {
            log.note(positions(&changed));
        }
    }
    let mut world = world!(systems(Mechanic));
    let ships = ships!(world, 3);
    assert_eq!(tick(&mut world), ["[0, 1, 2]"]);
    assert_eq!(tick(&mut world), ["[0]"]);
    assert_eq!(tick(&mut world), ["[]"]);
    world.get_mut::<Hull>(ships[2]).unwrap();
    assert_eq!(
        tick(&mut world),
        ["[2]"],
        "its own write must not hide the host's"
    );
}

#[test]
fn or_takes_change_filters_on_optionals() {
    type Hit = Or<(Changed<Hull>, Added<Shield>, With<Frozen>)>;
    #[system]
    fn list(hit: Query<dyn Ship, &Position, Hit>, mut log: ResMut<Log>) {
        log.note(positions(&hit));
    }
    let mut world = world!(systems(list));
    let ships = ships!(world, 200);
    tick(&mut world);
    world.insert(ships[70], Shield(1)).unwrap();
    world.insert(ships[71], Shield(1)).unwrap();
    world.remove::<Shield>(ships[71]).unwrap();
    world.insert(ships[3], Frozen).unwrap();
    world.get_mut::<Hull>(ships[199]).unwrap();
    assert_eq!(tick(&mut world), ["[3, 70, 199]"]);
    assert_eq!(tick(&mut world), ["[3]"]);
}

#[test]
fn the_host_sees_what_changed_since_the_latest_tick_began() {
    #[each(dyn Ship, filter = With<Frozen>)]
    fn chill(_: &mut Hull) {}
    let mut world = world!(systems(chill));
    let ships = ships!(world, 3);
    world.insert(ships[0], Frozen).unwrap();
    world.tick().unwrap();
    world
        .query_mut::<dyn Ship, &mut Hull>()
        .get_mut(ships[2])
        .unwrap();
    let changed = world.query_filtered::<dyn Ship, &Position, Changed<Hull>>();
    assert_eq!(positions(&changed), [0, 2]);
    assert!(changed.contains(ships[0]) && !changed.contains(ships[1]));
}

#[test]
fn removed_yields_erased_handles_for_remove_despawn_and_convert() {
    #[system]
    fn mourn(mut lost: Removed<Shield>, mut log: ResMut<Log>) {
        log.note(lost.read().map(Entity::id).collect::<Vec<_>>());
    }
    let mut world = world!(systems(mourn));
    let ships = ships!(world, 6);
    for &ship in &ships[..5] {
        world.insert(ship, Shield(1)).unwrap();
    }
    world.remove::<Shield>(ships[2]).unwrap();
    world.despawn(ships[0]).unwrap();
    world
        .spawner::<dyn Wreck>()
        .convert(ships[1], Scrap(0))
        .unwrap();
    // None of these loses a shield.
    world
        .spawner::<dyn Flagship>()
        .convert(ships[3], Shield(2))
        .unwrap();
    world.insert(ships[4], Shield(2)).unwrap();
    world.despawn(ships[5]).unwrap();
    assert_eq!(tick(&mut world), ["[2, 0, 1]"]);
    assert_eq!(tick(&mut world), ["[]"]);
}
