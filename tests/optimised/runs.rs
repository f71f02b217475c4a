//! However an optional's rows fall into runs, each loop visits exactly those rows, in order.

use ecs_runtime::prelude::*;

macro_rules! counters {
    ($($(#[$tracked:meta])* $name:ident),*) => {$(
        #[derive(Component)]
        $(#[$tracked])*
        struct $name(usize);
    )*};
}

// With their stamps, these are more arrays than a vector loop is given exclusively.
counters!(
    A,
    #[component(tracked)]
    B,
    C,
    #[component(tracked)]
    D,
    Row
);

#[derive(Component)]
struct Chosen;

#[archetype]
trait Thing {
    fn a(&self) -> &A;
    fn b(&self) -> &B;
    fn c(&self) -> &C;
    fn d(&self) -> &D;
    fn row(&self) -> &Row;
    fn chosen(&self) -> Option<&Chosen>;
}

#[manifest(archetypes(Thing), systems())]
struct Things;

type Counters<'w> = (&'w Row, &'w mut A, &'w mut B, &'w mut C, Mut<'w, D>);

fn check(len: usize, is_chosen: impl Fn(usize) -> bool) {
    let mut world = World::new(Things);
    let thing = |row| {
        (
            A(0),
            B(0),
            C(0),
            D(0),
            Row(row),
            is_chosen(row).then_some(Chosen),
        )
    };
    world
        .spawner::<dyn Thing>()
        .spawn_batch((0..len).map(thing));
    world.tick().unwrap();
    let chosen: Vec<_> = (0..len).filter(|&row| is_chosen(row)).collect();

    let mut query = world.query_filtered_mut::<dyn Thing, Counters, With<Chosen>>();
    let mut visited = Vec::new();
    let mut visit = |(row, a, b, c, mut d): Counters| {
        visited.push(row.0);
        (a.0, b.0, c.0, d.0) = (a.0 + 1, b.0 + 2, c.0 + 3, d.0 + row.0);
    };
    query.for_each(&mut visit);
    query.iter_mut().for_each(&mut visit);
    let mut rows = query.iter_mut();
    for left in (0..=chosen.len()).rev() {
        let (least, most) = rows.size_hint();
        assert!((least..=most.unwrap()).contains(&left));
        assert_eq!(rows.next().map(&mut visit).is_some(), left > 0);
    }
    assert_eq!(visited, chosen.repeat(3));

    for thing in world.query::<dyn Thing, View>() {
        let (row, times) = (thing.row().0, if thing.chosen().is_some() { 3 } else { 0 });
        let found = [thing.a().0, thing.b().0, thing.c().0, thing.d().0];
        assert_eq!(found, [1, 2, 3, row].map(|step| step * times));
    }
    let changed = world.query_filtered::<dyn Thing, &Row, (Changed<B>, Changed<D>)>();
    assert_eq!(changed.iter().map(|row| row.0).collect::<Vec<_>>(), chosen);
}

#[test]
fn runs_start_and_end_anywhere_in_a_word() {
    let edges = [
        0, 1, 55, 56, 57, 63, 64, 65, 120, 127, 128, 129, 191, 192, 250, 256,
    ];
    for len in [20, 64, 192, 256, 261] {
        for (start, end) in edges
            .into_iter()
            .flat_map(|start| edges.map(|end| (start, end)))
        {
            check(len, |row| (start..end).contains(&row));
            check(len, |row| !(start..end).contains(&row));
            check(len, |row| (start..end).contains(&row) || row % 50 == 3);
        }
    }
}
