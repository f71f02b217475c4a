//! References that live at the same time. A stray store shows here as a wrong value, and a stray
//! reference or read shows under Miri.

use ecs_runtime::prelude::*;

use crate::MANY;

#[derive(Component)]
#[component(tracked)]
struct Count(usize);

#[derive(Component)]
struct Marked;

#[derive(Component)]
#[component(sparse)]
struct Rare(usize);

#[archetype]
trait Cell {
    fn count(&self) -> &Count;
    fn marked(&self) -> Option<&Marked>;
    fn rare(&self) -> Option<&Rare>;
}

/// Single rows, short runs, whole words, and runs across words and partitions.
fn is_marked(row: usize) -> bool {
    match row % 700 {
        ..128 => row % 5 < 2,
        128..300 => true,
        300..480 => false,
        _ => row % 700 > 500,
    }
}

/// Holds the items of two queries on one column, and writes through all of them in turn.
#[system]
fn hold_both_halves(
    mut marked: Query<dyn Cell, Mut<Count>, (With<Marked>, Changed<Count>)>,
    mut others: Query<dyn Cell, &mut Count, Without<Marked>>,
) {
    let mut held: Vec<Mut<Count>> = marked.iter_mut().collect();
    others.for_each(|count| {
        count.0 += 1;
        held[0].0 += 0;
    });
    let others: Vec<&mut Count> = others.iter_mut().collect();
    held.into_iter().for_each(|mut count| count.0 += 1000);
    others.into_iter().for_each(|count| count.0 += 1);
}

/// Writes the other half while it has a slice of its own.
#[each_block(dyn Cell, filter = With<Marked>)]
fn slice_beside_a_query(
    counts: &mut [Count],
    mut others: Query<dyn Cell, &mut Count, Without<Marked>>,
) {
    others.iter_mut().take(70).for_each(|count| count.0 += 0);
    counts.iter_mut().for_each(|count| count.0 += 1000);
}

#[each(dyn Cell, filter = (With<Marked>, Changed<Count>), partitioned)]
fn rows_of_one_half(count: &mut Count) {
    count.0 += 1000;
}

#[each_block(dyn Cell, filter = (Without<Marked>, Changed<Count>), partitioned)]
fn blocks_of_the_other(counts: &mut [Count]) {
    counts.iter_mut().for_each(|count| count.0 += 1);
}

/// Neighbouring rows of a sparse component are not neighbours in memory.
#[each_block(dyn Cell, partitioned)]
fn sparse_blocks(rares: &mut [Rare], entities: &[Entity<dyn Cell>]) {
    for (rare, entity) in rares.iter_mut().zip(entities) {
        rare.0 += entity.id() as usize;
    }
}

#[manifest(
    archetypes(Cell),
    systems(
        hold_both_halves,
        slice_beside_a_query,
        parallel(rows_of_one_half, blocks_of_the_other, sparse_blocks)
    )
)]
struct Sheet;

fn sheet(rows: usize) -> (World<Sheet>, Vec<Entity<dyn Cell>>) {
    let mut world = World::new(Sheet);
    let batch = (0..rows).map(|row| (Count(0), is_marked(row).then_some(Marked)));
    let entities: Vec<_> = world.spawner::<dyn Cell>().spawn_batch(batch).collect();
    for &entity in entities[..20].iter().rev() {
        world.insert(entity, Rare(0)).unwrap();
    }
    (world, entities)
}

#[test]
fn queries_that_split_a_column_touch_only_their_own_rows() {
    for threads in [1, 4] {
        let (mut world, _) = sheet(MANY);
        world.set_threads(threads);
        world.tick().unwrap();
        for (row, count) in world.query::<dyn Cell, &Count>().iter().enumerate() {
            assert_eq!(count.0, if is_marked(row) { 3000 } else { 3 }, "row {row}");
        }
        let rares = world.query::<dyn Cell, (Entity, &Rare)>();
        assert!(
            rares
                .iter()
                .all(|(entity, rare)| rare.0 as u64 == entity.id())
        );
    }
}

#[test]
fn what_a_query_only_reads_can_be_held_while_it_writes() {
    let (mut world, entities) = sheet(30);
    let mut query = world.query_mut::<dyn Cell, (&Count, &mut Rare)>();
    let held: Vec<&Count> = query.iter().map(|(count, _)| count).collect();
    query.for_each(|(_, rare)| rare.0 += 1);
    let [(_, a), (_, b)] = query.get_disjoint_mut([entities[0], entities[1]]).unwrap();
    (a.0, b.0) = (a.0 + 10, b.0 + a.0);
    assert!(held.iter().all(|count| count.0 == 0));
    assert!(query.iter().take(3).map(|(_, rare)| rare.0).eq([11, 2, 1]));
}

#[test]
fn a_loop_can_write_more_columns_than_it_lends_to_the_optimiser() {
    #[derive(Component)]
    #[component(tracked)]
    struct Lane<const N: usize>(usize);

    #[archetype]
    trait Wide {
        fn a(&self) -> &Lane<0>;
        fn b(&self) -> &Lane<1>;
        fn c(&self) -> &Lane<2>;
    }

    #[manifest(archetypes(Wide))]
    struct Lanes;

    let mut world = World::new(Lanes);
    let batch = (0..MANY).map(|n| (Lane::<0>(n), Lane::<1>(2 * n), Lane::<2>(3 * n)));
    world.spawner::<dyn Wide>().spawn_batch(batch);
    let mut rows = world.query_mut::<dyn Wide, (&mut Lane<0>, Mut<Lane<1>>, &mut Lane<2>)>();
    rows.par_for_each(|(a, mut b, c)| (a.0, b.0, c.0) = (b.0, c.0, a.0));
    let found = rows.iter().map(|(a, b, c)| (a.0, b.0, c.0));
    assert!(found.eq((0..MANY).map(|n| (2 * n, 3 * n, n))));
}

#[test]
fn a_world_can_be_moved_to_another_thread_and_read_from_several() {
    let (mut world, entities) = sheet(100);
    let ticked = std::thread::spawn(move || world.tick().map(|_| Box::new(world)));
    let world = ticked.join().unwrap().unwrap();
    let view = world.view(entities[0]).unwrap();
    std::thread::scope(|scope| {
        for _ in 0..2 {
            scope.spawn(|| {
                assert_eq!(view.count().0, 3000);
                assert_eq!(
                    world
                        .query_filtered::<dyn Cell, &Count, Changed<Count>>()
                        .count(),
                    100
                );
            });
        }
    });
}
