//! `for_each_pair`: which pairs come, in which order, and what their writes do.

use crate::fleet::*;

fn pairs_of(all: &[i32]) -> Vec<(i32, i32)> {
    let with_later = |at: usize| all[at + 1..].iter().map(move |&later| (all[at], later));
    (0..all.len()).flat_map(with_later).collect()
}

#[test]
fn each_entity_meets_those_after_it_across_tables() {
    // Around the ends of words, and the length at which a run takes the wide loop.
    for count in [0, 1, 2, 33, 64, 65, 200] {
        let mut world = world!();
        ships!(world, count);
        let wrecks = [-1, -2].map(|n| (Position(n), Scrap(0)));
        world.spawner::<dyn Wreck>().spawn_batch(wrecks);

        let (expected, mut found) = (pairs_of(&all_positions(&world)), Vec::new());
        let mut placed = world.query_mut::<dyn Placed, &mut Position>();
        placed.for_each_pair(|first, second| found.push((first.0, second.0)));
        assert_eq!(found, expected, "{count} ships");
    }
}

#[test]
fn a_filter_leaves_out_the_same_rows_on_both_sides() {
    let patterns: [fn(i32) -> bool; 6] = [
        |_| false,
        |n| n == 70,
        |n| n % 3 == 0,
        |n| n % 64 == 63 || n % 64 == 0,
        |n| (50..195).contains(&n),
        |n| n != 5,
    ];
    for is_frozen in patterns {
        let mut world = world!();
        let mut all = ships!(world, 200);
        let mut flagships = world.spawner::<dyn Flagship>();
        all.extend((200..210).map(|n| flagships.spawn((Position(n), Hull(10))).upcast()));
        let frozen: Vec<i32> = (0..210).filter(|&n| is_frozen(n)).collect();
        for &n in &frozen {
            world.insert(all[n as usize], Frozen).unwrap();
        }

        let mut found = Vec::new();
        let mut query = world.query_filtered_mut::<dyn Ship, &mut Position, With<Frozen>>();
        query.for_each_pair(|first, second| found.push((first.0, second.0)));
        assert_eq!(found, pairs_of(&frozen));
    }
}

#[test]
fn writes_through_every_kind_of_term_reach_later_pairs() {
    const COUNT: u32 = 100;
    let mut world = world!();
    let all = ships!(world, COUNT as i32);
    for &ship in all.iter().step_by(2) {
        world.insert(ship, Shield(0)).unwrap();
    }
    for &ship in all.iter().rev().step_by(3) {
        world.insert(ship, Cargo(String::new())).unwrap();
    }

    type Data<'a> = (
        &'a mut Position,
        Mut<'a, Hull>,
        Option<&'a mut Shield>,
        Option<Mut<'a, Cargo>>,
    );
    world
        .query_mut::<dyn Ship, Data>()
        .for_each_pair(|first, second| {
            for (position, mut hull, shield, cargo) in [first, second] {
                position.0 += 1;
                hull.0 += 1;
                shield.into_iter().for_each(|shield| shield.0 += 1);
                cargo.into_iter().for_each(|mut cargo| cargo.0.push('x'));
            }
        });

    let others = COUNT - 1;
    for (n, &ship) in (0..).zip(&all) {
        let ship = world.view(ship).unwrap();
        assert_eq!(
            (ship.position().0 as u32, ship.hull().0),
            (n + others, 10 + others)
        );
        assert_eq!(ship.shield(), (n % 2 == 0).then_some(&Shield(others)));
        let cargo = ship.cargo().map(|cargo| cargo.0.len() as u32);
        assert_eq!(cargo, (n % 3 == 0).then_some(others));
    }
}

#[test]
fn sparse_values_can_be_swapped_and_views_paired() {
    let mut world = world!();
    let all = ships!(world, 4);
    for (at, name) in [(3, "c"), (0, "a"), (2, "b")] {
        world.insert(all[at], Cargo(name.into())).unwrap();
    }
    let mut holds = world.query_mut::<dyn Ship, &mut Cargo>();
    holds.for_each_pair(std::mem::swap);
    assert!(holds.iter().map(|cargo| &cargo.0).eq(["c", "b", "a"]));

    let mut found = Vec::new();
    let mut views = world.query::<dyn Ship, View>();
    views.for_each_pair(|first, second| found.push((first.position().0, second.position().0)));
    assert_eq!(found, pairs_of(&[0, 1, 2, 3]));
}

#[test]
fn a_systems_own_writes_do_not_change_what_matches() {
    #[system]
    fn bump(mut hit: Query<dyn Ship, (&Position, &mut Hull), Changed<Hull>>, mut log: ResMut<Log>) {
        let mut found = Vec::new();
        hit.for_each_pair(|(first, hull), (second, other)| {
            (hull.0, other.0) = (hull.0 + 1, other.0 + 1);
            found.push((first.0, second.0));
        });
        log.note(found);
    }

    let noted = |all: &[i32]| [format!("{:?}", pairs_of(all))];
    let mut world = world!(systems(bump));
    let all = ships!(world, 130);
    assert_eq!(tick(&mut world), noted(&Vec::from_iter(0..130)));
    assert_eq!(tick(&mut world), noted(&[]));

    let hit = [1, 2, 63, 64, 129];
    for n in hit {
        world.get_mut::<Hull>(all[n as usize]).unwrap().0 = 0;
    }
    assert_eq!(tick(&mut world), noted(&hit));
    assert_eq!(tick(&mut world), noted(&[]));
}

#[test]
fn the_hosts_own_writes_do_not_change_what_matches() {
    let mut world = world!();
    let all = ships!(world, 70);
    tick(&mut world);
    world.insert(all[3], Hull(0)).unwrap();
    world.insert(all[4], Shield(0)).unwrap();
    world.insert(all[69], Shield(0)).unwrap();

    type Touched = Or<(Changed<Hull>, Changed<Shield>)>;
    let mut found = Vec::new();
    let mut touched = world.query_filtered_mut::<dyn Ship, (&Position, &mut Hull), Touched>();
    touched.for_each_pair(|(first, _), (second, _)| found.push((first.0, second.0)));
    assert_eq!(found, pairs_of(&[3, 4, 69]));
    let changed = world.query_filtered::<dyn Ship, &Position, Changed<Hull>>();
    assert_eq!(positions(changed), [3, 4, 69]);
}

#[test]
fn only_what_is_yielded_or_written_counts_as_changed() {
    fn changed(world: &World<impl Logged>) -> Vec<i32> {
        positions(world.query_filtered::<dyn Ship, &Position, Changed<Hull>>())
    }

    let mut world = world!();
    ships!(world, 1);
    tick(&mut world);
    let mut alone = world.query_mut::<dyn Ship, &mut Hull>();
    alone.for_each_pair(|_, _| panic!("one entity is no pair"));
    assert_eq!(changed(&world), []);

    let flagships = [1, 2].map(|n| (Position(n), Hull(n as u32)));
    world.spawner::<dyn Flagship>().spawn_batch(flagships);
    tick(&mut world);
    let mut hulls = world.query_mut::<dyn Ship, Mut<Hull>>();
    hulls.for_each_pair(|_, mut second| _ = second.set_if_neq(Hull(1)));
    assert_eq!(changed(&world), [2]);

    tick(&mut world);
    let mut hulls = world.query_mut::<dyn Ship, &mut Hull>();
    hulls.for_each_pair(|_, _| {});
    assert_eq!(changed(&world), [0, 1, 2]);
}

#[test]
fn what_was_written_before_a_panic_stays() {
    let mut world = world!();
    ships!(world, 50);
    let mut query = world.query_mut::<dyn Ship, &mut Position>();
    let visit = std::panic::AssertUnwindSafe(|| {
        query.for_each_pair(|first, second| {
            (first.0, second.0) = (first.0 - 1, second.0 + 100);
            assert!(first.0 > -2, "the second pair fails");
        });
    });
    assert!(std::panic::catch_unwind(visit).is_err());
    assert_eq!(all_positions(&world)[..4], [-2, 101, 102, 3]);
}
