//! A loop may work on copies of a row's components and of a small resource. No program can tell.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicU32, Ordering};

use ecs_runtime::prelude::*;

const ROWS: u32 = 400;

#[derive(Component, Clone, Copy)]
struct Number(u32);
#[derive(Component, Clone, Copy)]
#[component(tracked)]
struct Score(u32);
#[derive(Component, Clone, Copy)]
struct Bonus(u32);
#[derive(Component, Clone, Copy)]
#[component(tracked)]
struct Purse(u32);
#[derive(Component)]
struct Visits(AtomicU32);

#[derive(Resource, Default)]
struct Tally {
    sum: u32,
    fails_at: Option<u32>,
}

#[archetype]
trait Player {
    fn number(&self) -> &Number;
    fn score(&self) -> &Score;
    fn visits(&self) -> &Visits;
    fn bonus(&self) -> Option<&Bonus>;
    fn purse(&self) -> Option<&Purse>;
}

#[each(dyn Player)]
fn visit(visits: &Visits) {
    visits.0.fetch_add(1, Ordering::Relaxed);
}

#[each(dyn Player)]
fn count_others(score: &mut Score, own: &Number, all: Query<dyn Player, &Number>) {
    score.0 = all.iter().filter(|&it| !std::ptr::eq(it, own)).count() as u32;
}

#[each(dyn Player)]
fn score_thirds(number: &Number, mut score: Mut<Score>, mut tally: ResMut<Tally>) {
    if number.0.is_multiple_of(3) {
        score.0 += 1;
        tally.sum += 1;
    }
    assert_ne!(tally.fails_at, Some(number.0));
}

#[each(dyn Player)]
fn pay(score: &mut Score, bonus: Option<&Bonus>, purse: Option<&mut Purse>, has: Has<Purse>) {
    score.0 = bonus.map_or(0, |bonus| bonus.0) + 1000 * u32::from(has);
    if let Some(purse) = purse {
        purse.0 += 1;
    }
}

#[schedule(visit)]
struct Visit;
#[schedule(count_others)]
struct CountOthers;
#[schedule(score_thirds)]
struct ScoreThirds;
#[schedule(pay)]
struct Pay;

#[manifest(archetypes(Player), schedules(Visit, CountOthers, ScoreThirds, Pay))]
#[derive(Default)]
struct Game {
    tally: Tally,
}

fn game(has_bonus: fn(u32) -> bool, has_purse: fn(u32) -> bool) -> World<Game> {
    let mut world = World::new(Game::default());
    let player = |n| {
        let options = (
            has_bonus(n).then_some(Bonus(n)),
            has_purse(n).then_some(Purse(n)),
        );
        (Number(n), Score(0), Visits(AtomicU32::new(0)), options)
    };
    world
        .spawner::<dyn Player>()
        .spawn_batch((0..ROWS).map(player));
    world.tick().unwrap();
    world
}

fn scores(world: &World<Game>) -> Vec<u32> {
    Vec::from_iter(world.query::<dyn Player, &Score>().iter().map(|it| it.0))
}

#[test]
fn a_write_through_a_shared_reference_reaches_the_row() {
    let mut world = game(|_| false, |_| false);
    world.run::<Visit>().unwrap();
    let visits = world.query::<dyn Player, &Visits>();
    assert!(visits.iter().all(|it| it.0.load(Ordering::Relaxed) == 1));
}

#[test]
fn a_system_finds_its_own_row_in_a_query_by_its_address() {
    let mut world = game(|_| false, |_| false);
    world.run::<CountOthers>().unwrap();
    assert_eq!(scores(&world), [ROWS - 1; ROWS as usize]);
}

#[test]
fn only_what_was_written_has_changed_and_a_panic_loses_no_write() {
    for fails_at in [None, Some(0), Some(99), Some(100)] {
        let mut world = game(|_| false, |_| false);
        world.resources_mut().tally.fails_at = fails_at;
        let ended = catch_unwind(AssertUnwindSafe(|| world.run::<ScoreThirds>().is_ok()));
        assert_eq!(ended.is_err(), fails_at.is_some());

        let is_written = |n: &u32| n.is_multiple_of(3) && *n <= fails_at.unwrap_or(ROWS);
        let written = Vec::from_iter((0..ROWS).filter(is_written));
        let changed = world.query_filtered::<dyn Player, &Number, Changed<Score>>();
        assert_eq!(Vec::from_iter(changed.iter().map(|it| it.0)), written);
        assert_eq!(
            scores(&world),
            Vec::from_iter((0..ROWS).map(|n| u32::from(is_written(&n))))
        );
        assert_eq!(world.resources().tally.sum as usize, written.len());
    }
}

#[test]
fn options_are_right_in_full_empty_and_mixed_words() {
    let patterns: [fn(u32) -> bool; 6] = [
        |_| true,
        |_| false,
        |n| n < 128,
        |n| n >= 100,
        |n| n / 64 % 2 == 1,
        |n| n % 7 == 0 || n > 250,
    ];
    for (has_bonus, has_purse) in patterns.into_iter().flat_map(|a| patterns.map(|b| (a, b))) {
        let mut world = game(has_bonus, has_purse);
        world.run::<Pay>().unwrap();
        let score = |n| n * u32::from(has_bonus(n)) + 1000 * u32::from(has_purse(n));
        assert_eq!(scores(&world), Vec::from_iter((0..ROWS).map(score)));
        let paid = world.query_filtered::<dyn Player, &Purse, Changed<Purse>>();
        let purses = (0..ROWS).filter(|&n| has_purse(n)).map(|n| n + 1);
        assert!(paid.iter().map(|it| it.0).eq(purses));
    }
}

#[test]
fn a_parameter_with_a_drop_ends_once_for_each_row_and_once_for_the_run() {
    #[derive(ecs_runtime::SystemParam)]
    struct Counted<'w>(ResMut<'w, Tally>);

    impl Drop for Counted<'_> {
        fn drop(&mut self) {
            self.0.sum += 1;
        }
    }
    #[each(dyn Player)]
    fn take(_: &Number, _counted: Counted) {}
    #[manifest(archetypes(Player), systems(take))]
    struct Counting(Tally);

    let mut world = World::new(Counting(Tally::default()));
    let player = |n| (Number(n), Score(0), Visits(AtomicU32::new(0)));
    world
        .spawner::<dyn Player>()
        .spawn_batch((0..ROWS).map(player));
    world.tick().unwrap();
    assert_eq!(world.resources().0.sum, ROWS + 1);
}
