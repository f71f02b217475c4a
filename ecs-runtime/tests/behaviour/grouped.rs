//! Tuples, and structs with `#[derive(SystemParam)]`, as parameters.

use ecs_runtime::{Archetype, Declares, SystemParam};

use crate::fleet::*;

#[derive(SystemParam)]
struct Sonar<'w, A: Archetype + Declares<Scrap> + ?Sized> {
    wrecks: Query<'w, A, &'static Scrap>,
    entities: Entities<'w>,
}

impl Sonar<'_, dyn Wreck> {
    fn scrap(&self) -> i32 {
        self.wrecks.iter().map(|scrap| scrap.0 as i32).sum()
    }
}

#[derive(SystemParam)]
struct Bridge<'w, 's> {
    sonar: Sonar<'w, dyn Wreck>,
    books: (ResMut<'w, Log>, Local<'s, u32>),
}

impl Bridge<'_, '_> {
    /// Logs how often this parameter has been used, and what it sees.
    fn note(&mut self) {
        *self.books.1 += 1;
        self.books.0.note((*self.books.1, self.sonar.scrap()));
    }
}

#[test]
fn every_form_takes_nested_structs_and_tuples() {
    #[system]
    fn once((mut bridge, ()): (Bridge, ())) {
        bridge.note();
    }
    #[each(dyn Ship)]
    fn by_row(
        (position, (frozen, mut bridge)): (&mut Position, (Has<Frozen>, Bridge)),
        (shield, ship): (Option<&Shield>, Entity<dyn Ship>),
    ) {
        assert!(bridge.sonar.entities.contains(ship) && shield.is_none());
        position.0 += 10 * i32::from(frozen);
        bridge.note();
    }
    #[each_block(dyn Ship)]
    fn by_block((positions, hulls): (&mut [Position], &[Hull]), mut bridge: Bridge) {
        positions[0].0 += 100 * hulls.len() as i32;
        bridge.note();
    }
    let mut world = world!(systems(once, by_row, by_block));
    let ships = ships!(world, 2);
    world.insert(ships[1], Frozen).unwrap();
    world.spawner::<dyn Wreck>().spawn((Position(0), Scrap(5)));
    assert_eq!(tick(&mut world), ["(1, 5)", "(1, 5)", "(2, 5)", "(1, 5)"]);
    assert_eq!(all_positions(&world), [200, 11, 0]);
    assert_eq!(tick(&mut world), ["(2, 5)", "(3, 5)", "(4, 5)", "(2, 5)"]);
}

#[test]
fn phases_share_a_value_through_a_field_and_it_is_fresh_in_each_run() {
    #[derive(SystemParam)]
    struct Tally<'w>(Shared<'w, u32>);

    #[derive(Default)]
    struct Census;

    #[system]
    impl Census {
        #[phase]
        fn count(&mut self, mut tally: Tally, (ships,): (Query<dyn Ship, ()>,)) {
            *tally.0 += ships.count() as u32;
        }
        #[phase]
        fn double(&mut self, mut tally: Shared<u32>) {
            *tally *= 2;
        }
        #[after]
        fn report(&mut self, (tally, mut log): (Tally, ResMut<Log>)) {
            log.note(*tally.0);
        }
    }
    let mut world = world!(systems(Census));
    ships!(world, 3);
    assert_eq!([tick(&mut world), tick(&mut world)], [["6"], ["6"]]);
}

#[test]
fn spawners_in_fields_get_the_ids_that_plain_ones_get() {
    #[derive(SystemParam)]
    struct Yard<'w> {
        inner: (Entities<'w>, Spawner<'w, dyn Ship>),
    }
    #[system]
    fn plain<const AT: i32>(mut ships: Spawner<dyn Ship>) {
        ships.spawn_batch((AT..AT + 3).map(|n| (Position(n), Hull(1))));
    }
    #[system]
    fn in_struct(yard: Yard) {
        plain::<0>(yard.inner.1);
    }
    #[system]
    fn in_tuple((ships,): (Spawner<dyn Ship>,)) {
        plain::<10>(ships);
    }
    fn spawned(mut world: World<impl Logged>, threads: usize) -> Vec<(u64, i32)> {
        world.set_threads(threads);
        (0..2).for_each(|_| drop(tick(&mut world)));
        let ships = world.query::<dyn Ship, (Entity, &Position)>();
        ships.iter().map(|(ship, at)| (ship.id(), at.0)).collect()
    }
    let plain_world = world!(systems(parallel(plain::<0>, plain::<10>, plain::<20>)));
    let expected = spawned(plain_world, 1);
    assert_eq!(expected.len(), 18);
    for threads in [1, 3] {
        let world = world!(systems(parallel(in_struct, in_tuple, plain::<20>)));
        assert_eq!(spawned(world, threads), expected);
    }
}

#[test]
fn the_threads_of_a_partitioned_system_share_groups_that_only_read() {
    #[each(dyn Ship, partitioned)]
    fn by_row(
        (ship, position): (Entity<dyn Ship>, &mut Position),
        (sonar, entities): (Sonar<dyn Wreck>, Entities),
    ) {
        assert!(entities.contains(ship));
        position.0 += sonar.scrap();
    }
    #[each_block(dyn Ship, partitioned)]
    fn by_block(positions: &mut [Position], sonar: Sonar<dyn Wreck>) {
        positions
            .iter_mut()
            .for_each(|at| at.0 += 2 * sonar.scrap());
    }
    let mut world = world!(systems(by_row, by_block));
    world.set_threads(3);
    ships!(world, 5000);
    world
        .spawner::<dyn Wreck>()
        .spawn((Position(5015), Scrap(5)));
    tick(&mut world);
    assert_eq!(all_positions(&world), Vec::from_iter(15..=5015));
}
