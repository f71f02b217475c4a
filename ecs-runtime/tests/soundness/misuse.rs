//! Safe code that breaks the rules of politeness: it lies, leaks, and goes round the build's checks.

use std::mem::forget;

use ecs_runtime::prelude::*;
use ecs_runtime::{QueryError, WorldSpawner};

use crate::ledger::{Ledger, Token};
use crate::scaled;

#[derive(Component)]
struct Item(usize, #[expect(dead_code)] Token);

#[derive(Component)]
#[component(tracked)]
struct Score(u32);

#[archetype]
trait Holder {
    fn item(&self) -> &Item;
    fn score(&self) -> Option<&Score>;
}

#[derive(Resource)]
struct Supply(Ledger);

#[system]
#[expect(
    clippy::forget_non_drop,
    reason = "none of these may come to rely on a `Drop`"
)]
fn leak_everything(
    mut scores: Query<dyn Holder, Mut<Score>>,
    mut spawner: Spawner<dyn Holder>,
    mut commands: Commands,
    supply: Res<Supply>,
) {
    let mut rows = scores.iter_mut();
    let mut score = rows.next().unwrap();
    score.0 += 1;
    forget((score, rows));
    let entity = spawner.spawn(Item(1, supply.0.token()));
    forget(spawner.spawn_batch([2, 3].map(|n| Item(n, supply.0.token()))));
    commands.insert(entity, Score(7));
    forget((scores, spawner, commands));
}

#[manifest(archetypes(Holder), systems(leak_everything))]
struct Shelf(Supply);

fn shelf() -> (World<Shelf>, Ledger) {
    let ledger = Ledger::new();
    (World::new(Shelf(Supply(ledger))), ledger)
}

#[track_caller]
fn assert_items(world: World<Shelf>, ledger: Ledger, count: usize) {
    let items = world.query::<dyn Holder, (Entity, &Item)>();
    assert!(items.iter().map(|(_, item)| item.0).eq(0..count));
    assert!(
        items
            .iter()
            .all(|(entity, item)| world.get::<Item>(entity).unwrap().0 == item.0)
    );
    assert_eq!(ledger.alive(), count);
    drop(world);
    assert_eq!(ledger.alive(), 0);
}

/// Claims a length, and would go on after its end.
struct Liar {
    ledger: Ledger,
    next: usize,
    end: usize,
    claim: usize,
}

impl Iterator for Liar {
    type Item = Item;

    fn next(&mut self) -> Option<Item> {
        self.next += 1;
        (self.next - 1 != self.end).then(|| Item(self.next - 1, self.ledger.token()))
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.claim, Some(self.claim))
    }
}

impl ExactSizeIterator for Liar {}

#[test]
fn an_iterator_that_lies_about_its_length_spawns_what_it_yields() {
    for claim in [0, 1, 3, 64, scaled(usize::MAX, 200)] {
        for end in [0, 1, 4, 70] {
            let (mut world, ledger) = shelf();
            let liar = Liar {
                ledger,
                next: 0,
                end,
                claim,
            };
            assert_eq!(world.spawner::<dyn Holder>().spawn_batch(liar).count(), end);
            assert_items(world, ledger, end);
        }
    }
}

#[test]
#[expect(
    clippy::forget_non_drop,
    reason = "none of these may come to rely on a `Drop`"
)]
fn leaked_queries_spawners_and_iterators_lose_nothing() {
    let (mut world, ledger) = shelf();
    let mut spawner: WorldSpawner<dyn Holder> = world.spawner();
    spawner.reserve(100);
    forget(spawner.spawn_batch([(Item(0, ledger.token()), Score(0))]));
    forget(spawner);
    let mut query = world.query_mut::<dyn Holder, &mut Score>();
    forget(query.iter_mut());
    forget(query);

    world.tick().unwrap();
    let scores = world.query::<dyn Holder, &Score>();
    assert!(scores.iter().map(|score| score.0).eq([1, 7]));
    assert_items(world, ledger, 4);
}

#[test]
fn reserving_past_the_limit_panics_and_leaves_the_world_usable() {
    let (mut world, ledger) = shelf();
    let reserve = || world.spawner::<dyn Holder>().reserve(usize::MAX);
    let panic = std::panic::catch_unwind(std::panic::AssertUnwindSafe(reserve)).unwrap_err();
    assert!(
        panic
            .downcast::<String>()
            .unwrap()
            .contains("at most 4294967295 entities")
    );
    world.spawner::<dyn Holder>().spawn(Item(0, ledger.token()));
    assert_items(world, ledger, 1);
}

#[test]
fn one_entity_cannot_be_borrowed_twice_by_handle() {
    let (mut world, ledger) = shelf();
    let [a, b] = [0, 1].map(|n| world.spawner::<dyn Holder>().spawn(Item(n, ledger.token())));
    let mut items = world.query_mut::<dyn Holder, &mut Item>();
    assert!(matches!(
        items.get_disjoint_mut([a, b, a]),
        Err(QueryError::Repeated { .. })
    ));
}

#[test]
#[should_panic(expected = "borrows `Score` twice")]
fn a_host_query_cannot_borrow_a_component_twice() {
    shelf()
        .0
        .query_mut::<dyn Holder, (Option<&Score>, (Entity, &mut Score))>();
}

#[test]
#[should_panic(expected = "borrows `Score` twice")]
fn a_host_query_cannot_write_what_its_view_reads() {
    shelf()
        .0
        .query_mut::<dyn Holder, (View, Option<Mut<Score>>)>();
}

/// The build cannot tell one instantiation from another, so `World::new` has to.
mod generics {
    use ecs_runtime::prelude::*;

    #[derive(Component)]
    struct Slot<T>(T);

    #[archetype]
    trait Needs {
        fn slot(&self) -> &Slot<u8>;
    }

    #[archetype]
    trait Contradicts: Needs {
        fn again(&self) -> Option<&Slot<u8>>;
    }

    #[system]
    fn clash(_: Query<dyn Needs, &mut Slot<u8>>, _: Query<AnyArchetype, &Slot<u8>>) {}

    #[manifest(archetypes(Needs), systems(clash))]
    struct Clashing;

    #[manifest(archetypes(Contradicts))]
    struct Contradictory;

    #[test]
    fn clashes_that_the_build_cannot_see_make_no_world() {
        let error = World::try_new(Clashing).unwrap_err().to_string();
        assert!(error.contains("conflicting_access"), "{error}");
        let error = World::try_new(Contradictory).unwrap_err().to_string();
        assert!(
            error.contains("both as required and as optional"),
            "{error}"
        );
    }
}
