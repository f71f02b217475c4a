//! Each loop finds exactly the rows that match in a packed table, wherever its runs end.

use std::sync::Mutex;

use ecs_runtime::QueryFilter;
use ecs_runtime::prelude::*;

#[derive(Component)]
#[component(tracked)]
struct Number(u32);
#[derive(Component)]
struct Egg;
#[derive(Component)]
#[component(tracked)]
struct Grub;
#[derive(Component)]
struct Adult;
#[derive(Component)]
struct Spotted;

#[archetype]
trait Bug {
    fn number(&self) -> &Number;
    fn spotted(&self) -> Option<&Spotted>;
    #[packed]
    #[one_of(stage)]
    fn egg(&self) -> Option<&Egg>;
    #[one_of(stage)]
    fn grub(&self) -> Option<&Grub>;
    #[one_of(stage)]
    fn adult(&self) -> Option<&Adult>;
}

/// The numbers in each block.
#[derive(Resource, Default)]
struct Blocks([Mutex<Vec<Vec<u32>>>; 3]);

impl Blocks {
    fn note(&self, system: usize, numbers: &[Number]) {
        let block = numbers.iter().map(|number| number.0).collect();
        self.0[system].lock().unwrap().push(block);
    }
}

#[each_block(dyn Bug, filter = With<Grub>)]
fn whole(numbers: &[Number], blocks: Res<Blocks>) {
    blocks.note(0, numbers);
}

#[each_block(dyn Bug, filter = With<Grub>, partitioned)]
fn in_parts(numbers: &[Number], blocks: Res<Blocks>) {
    blocks.note(1, numbers);
}

#[each_block(dyn Bug, filter = Changed<Grub>)]
fn changed(numbers: &[Number], blocks: Res<Blocks>) {
    blocks.note(2, numbers);
}

#[manifest(archetypes(Bug), systems(whole, in_parts, changed))]
#[derive(Default)]
struct Hive {
    blocks: Blocks,
}

type Bugs<'w> = View<'w, dyn Bug>;

fn hive([eggs, grubs, adults]: [u32; 3]) -> World<Hive> {
    let mut world = World::new(Hive::default());
    world.set_threads(1);
    let common = |n: u32| (Number(n), (n % 5 != 1).then_some(Spotted));
    let mut bugs = world.spawner::<dyn Bug>();
    bugs.spawn_batch((0..adults).map(|n| (common(n), Adult)));
    bugs.spawn_batch((0..grubs).map(|n| (common(10_000 + n), Grub)));
    bugs.spawn_batch((0..eggs).map(|n| (common(20_000 + n), Egg)));
    world
}

/// A view matches every row, so this knows nothing of runs.
fn those(world: &World<Hive>, matches: fn(&Bugs) -> bool) -> Vec<u32> {
    let all = world.query::<dyn Bug, View>();
    Vec::from_iter(all.iter().filter(matches).map(|bug| bug.number().0))
}

fn visits<F: QueryFilter<dyn Bug>>(mut query: Query<dyn Bug, &Number, F>, expected: Vec<u32>) {
    let name = std::any::type_name::<F>();
    assert_eq!(query.count(), expected.len(), "{name}");
    assert!(query.iter().map(|number| &number.0).eq(&expected), "{name}");

    let found = Mutex::new(Vec::new());
    let note = |number: &Number| found.lock().unwrap().push(number.0);
    query.iter().for_each(note);
    query.for_each(note);
    query.par_for_each(note);
    assert_eq!(found.into_inner().unwrap(), expected.repeat(3), "{name}");

    if expected.len() < 150 {
        let pairs = (0..expected.len()).flat_map(|at| {
            let first = expected[at];
            expected[at + 1..]
                .iter()
                .map(move |&second| (first, second))
        });
        let mut pairs = pairs.fuse();
        query.for_each_pair(|a, b| assert_eq!(pairs.next(), Some((a.0, b.0)), "{name}"));
        assert_eq!(pairs.next(), None, "{name}");
    }
}

const SIZES: [[u32; 3]; 8] = [
    [3, 0, 2],
    [0, 5, 70],
    [70, 5, 0],
    [1, 1, 1],
    [63, 2, 63],
    [64, 64, 64],
    [100, 41, 7],
    [1100, 1100, 30],
];

#[test]
fn every_loop_visits_the_rows_of_a_state() {
    for sizes in SIZES {
        let world = hive(sizes);
        macro_rules! check {
            ($filter:ty, $matches:expr) => {
                visits::<$filter>(world.query_filtered(), those(&world, $matches))
            };
        }
        check!(With<Egg>, |bug| bug.egg().is_some());
        check!(With<Grub>, |bug| bug.grub().is_some());
        check!(With<Adult>, |bug| bug.adult().is_some());
        check!(Without<Egg>, |bug| bug.egg().is_none());
        check!(Without<Grub>, |bug| bug.grub().is_none());
        check!((Without<Egg>, Without<Adult>), |bug| bug.grub().is_some());
        check!((With<Grub>, With<Spotted>), |bug| bug
            .grub()
            .and(bug.spotted())
            .is_some());
        check!((Without<Egg>, Without<Spotted>), |bug| {
            bug.egg().is_none() && bug.spotted().is_none()
        });
        check!(Or<(With<Egg>, With<Adult>)>, |bug| bug.grub().is_none());
        check!(Added<Grub>, |bug| bug.grub().is_some());
    }
}

#[test]
fn a_state_is_one_block_unless_partitions_cut_it() {
    for sizes in SIZES {
        let mut world = hive(sizes);
        world.tick().unwrap();
        let grubs = those(&world, |bug| bug.grub().is_some());
        let blocks = std::mem::take(&mut world.resources_mut().blocks);
        let blocks = blocks.0.map(|blocks| blocks.into_inner().unwrap());
        assert!(blocks[0].len() <= 1);
        assert!(blocks.iter().flatten().all(|block| !block.is_empty()));
        assert_eq!(
            blocks.map(|blocks| blocks.concat()),
            [(); 3].map(|()| grubs.clone())
        );
    }
}
