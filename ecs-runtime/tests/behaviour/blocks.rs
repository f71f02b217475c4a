//! `#[each_block]`.

use std::sync::Mutex;

use crate::fleet::*;

fn ends(positions: &[Position]) -> (i32, i32) {
    (positions[0].0, positions[positions.len() - 1].0)
}

#[test]
fn slices_are_equally_long_and_cover_one_run_of_matching_rows() {
    #[each_block(dyn Ship, filter = Without<Frozen>)]
    fn list(
        handles: &[Entity<dyn Ship>],
        positions: &[Position],
        hulls: &mut [Hull],
        mut log: ResMut<Log>,
    ) {
        assert!(handles.len() == positions.len() && hulls.len() == positions.len());
        for (hull, handle) in hulls.iter_mut().zip(handles) {
            hull.0 = handle.id() as u32;
        }
        log.note(ends(positions));
    }
    let mut world = world!(systems(list));
    let ships = ships!(world, 2000);
    assert_eq!(tick(&mut world), ["(0, 1999)"]);
    assert_eq!(
        world.get::<Hull>(ships[77]),
        Some(&Hull(ships[77].id() as u32))
    );
    for row in [0, 5, 63, 64, 128, 1999] {
        world.insert(ships[row], Frozen).unwrap();
    }
    assert_eq!(
        tick(&mut world),
        ["(1, 4)", "(6, 62)", "(65, 127)", "(129, 1998)"]
    );
}

#[test]
fn a_sparse_slice_has_one_row() {
    #[each_block(dyn Ship)]
    fn list(positions: &[Position], cargo: &[Cargo], mut log: ResMut<Log>) {
        log.note((ends(positions), cargo));
    }
    let mut world = world!(systems(list));
    let ships = ships!(world, 4);
    world.insert(ships[2], Cargo("tea".into())).unwrap();
    world.insert(ships[1], Cargo("salt".into())).unwrap();
    assert_eq!(
        tick(&mut world),
        ["((1, 1), [Cargo(salt)])", "((2, 2), [Cargo(tea)])"]
    );
}

#[test]
fn change_filters_select_whole_blocks_and_a_mutable_slice_stamps_all_its_rows() {
    #[each_block(dyn Ship, filter = (Changed<Hull>, Without<Frozen>))]
    fn touch(positions: &[Position], _shields: &mut [Shield], mut log: ResMut<Log>) {
        log.note(ends(positions));
    }
    #[system]
    fn count(changed: Query<dyn Ship, (), Changed<Shield>>, mut log: ResMut<Log>) {
        log.note(changed.count());
    }
    let mut world = world!(systems(touch, count));
    let batch = (0..3000).map(|n| {
        (
            Position(n),
            Hull(0),
            Shield(0),
            (n == 2100).then_some(Frozen),
        )
    });
    let ships: Vec<_> = world.spawner::<dyn Ship>().spawn_batch(batch).collect();
    assert_eq!(
        tick(&mut world),
        [
            "(0, 1023)",
            "(1024, 2047)",
            "(2048, 2099)",
            "(2101, 2999)",
            "3000"
        ]
    );
    assert_eq!(tick(&mut world), ["0"]);
    for row in [1500, 2100, 2101] {
        world.get_mut::<Hull>(ships[row]).unwrap();
    }
    assert_eq!(tick(&mut world), ["(1024, 2047)", "(2101, 2999)", "1923"]);
}

#[test]
fn block_boundaries_do_not_depend_on_the_thread_count() {
    #[derive(Resource, Default)]
    struct Seen(Mutex<Vec<(i32, i32)>>);
    #[each_block(dyn Ship, filter = Without<Frozen>, partitioned)]
    fn list(positions: &mut [Position], seen: Res<Seen>) {
        seen.0.lock().unwrap().push(ends(positions));
    }
    #[manifest(archetypes(Ship), systems(list))]
    struct Blocks(Seen);

    for threads in [1, 2, 7] {
        let mut world = World::new(Blocks(Seen::default()));
        world.set_threads(threads);
        let ships = ships!(world, 2500);
        world.insert(ships[1030], Frozen).unwrap();
        world.tick().unwrap();
        let mut seen = world.resources().0.0.lock().unwrap();
        seen.sort_unstable();
        assert_eq!(*seen, [(0, 1023), (1024, 1029), (1031, 2047), (2048, 2499)]);
    }
}
