//! Panics in systems, partitions and batch iterators.

use super::*;

#[test]
fn a_system_panics_and_the_ids_of_its_groups_spawns_never_come_alive() {
    for threads in [1, 2] {
        let mut field = Field::new(0);
        field.world.set_threads(threads);
        let (ledger, first) = (field.ledger, field.entities[0]);
        let (sender, promised) = std::sync::mpsc::channel();
        let other_sender = sender.clone();
        field.world.resources_mut().left = Field::script(move |commands, spawner| {
            commands.despawn(first);
            sender.send(spawner.spawn(full(4, ledger, 0))).unwrap();
        });
        field.world.resources_mut().right = Field::script(move |_, spawner| {
            other_sender
                .send(spawner.spawn(full(5, ledger, 0)))
                .unwrap();
            spawner.spawn_batch((6..9).map(|n| if n < 8 { full(n, ledger, 0) } else { explode() }));
        });
        assert_explodes(|| field.world.tick());
        assert_eq!(field.world.ticks(), 0);

        field
            .world
            .spawner::<dyn Husk>()
            .spawn_batch((0..20).map(Number));
        let promised = promised
            .try_iter()
            .map(|entity| field.world.contains(entity.erase()));
        assert_eq!(promised.collect::<Vec<_>>(), [false; 2]);
        field.assert_holds(&[0, 1, 2, 3]);
    }
}

#[test]
fn a_batchs_iterator_panics_and_what_it_yielded_is_spawned() {
    for yielded in [0, 1, 4, 5, 70] {
        for hides_length in [false, true] {
            let mut field = Field::new(0);
            let (ledger, end) = (field.ledger, 4 + yielded);
            let mut batch = (4..100).map(|n| {
                if n < end {
                    full(n, ledger, 0)
                } else {
                    explode()
                }
            });
            let mut spawner = field.world.spawner::<dyn Full>();
            assert_explodes(|| match hides_length {
                true => spawner
                    .spawn_batch(std::iter::from_fn(|| batch.next()))
                    .len(),
                false => spawner.spawn_batch(batch).len(),
            });
            field.assert_holds(&Vec::from_iter(0..end));
        }
    }
}

/// A row of the first partition.
const FATAL: usize = 1000;

#[each(dyn Husk, partitioned)]
fn mark_rows(number: &mut Number) {
    number.0 += MANY;
    if number.0 == FATAL + MANY {
        explode();
    }
}

#[each_block(dyn Husk, partitioned)]
fn mark_blocks(numbers: &mut [Number]) {
    numbers.iter_mut().for_each(mark_rows);
}

#[schedule(mark_rows)]
pub struct Rows;

#[schedule(mark_blocks)]
pub struct Blocks;

#[test]
fn a_partition_panics_and_keeps_its_writes_and_the_others_still_run() {
    let loops: [fn(&mut World<Minefield>); 4] = [
        |world| drop(world.run::<Rows>()),
        |world| drop(world.run::<Blocks>()),
        |world| {
            world
                .query_mut::<dyn Husk, &mut Number>()
                .par_for_each(mark_rows)
        },
        |world| {
            world
                .query_mut::<dyn Husk, &mut Number>()
                .for_each(mark_rows)
        },
    ];
    let cases = loops.into_iter().zip([true, true, true, false]);
    for ((run, is_partitioned), threads) in cases.flat_map(|case| [(case, 1), (case, 3)]) {
        let mut field = Field::new(0);
        field.world.set_threads(threads);
        field
            .world
            .spawner::<dyn Husk>()
            .spawn_batch((0..MANY).map(Number));
        assert_explodes(|| run(&mut field.world));
        for (n, number) in field.world.query::<dyn Husk, &Number>().iter().enumerate() {
            let is_visited = n <= FATAL || is_partitioned && n >= 1024;
            assert_eq!(number.0, if is_visited { n + MANY } else { n });
        }
        field.assert_holds(&[0, 1, 2, 3]);
    }
}

#[test]
fn the_payloads_of_later_panics_are_dropped_even_if_that_panics() {
    let mut field = Field::new(0);
    let ledger = field.ledger;
    field.world.resources_mut().left = Field::script(|_, _| explode());
    field.world.resources_mut().right =
        Field::script(move |_, _| std::panic::resume_unwind(Box::new(ledger.bomb())));
    assert_explodes(|| field.world.tick());
    field.assert_holds(&[0, 1, 2, 3]);
}
