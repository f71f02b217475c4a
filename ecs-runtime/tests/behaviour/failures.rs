//! Systems that return an error or panic.

use std::num::ParseIntError;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use crate::fleet::*;

#[system]
fn later(mut log: ResMut<Log>) {
    log.note("later");
}

#[test]
fn an_error_stops_the_tick_after_its_commands_apply() {
    #[system]
    fn parse(mut wrecks: Spawner<dyn Wreck>, mut runs: Local<u32>) -> Result<(), ParseIntError> {
        wrecks.spawn((Position(1), Scrap(0)));
        *runs += 1;
        if *runs == 1 { "x" } else { "1" }.parse::<u8>().map(drop)
    }
    let mut world = world!(systems(parse, later));
    let error = world.tick().unwrap_err();
    assert_eq!(
        error.to_string(),
        "system `parse` failed: invalid digit found in string"
    );
    assert!(error.system() == "parse" && error.error().is::<ParseIntError>());
    assert_eq!((world.ticks(), all_positions(&world)), (0, vec![1]));
    assert!(logged(&mut world).is_empty());
    assert_eq!(
        (tick(&mut world), world.ticks()),
        (vec!["later".to_owned()], 1)
    );
}

#[test]
fn after_still_runs_and_the_first_error_is_returned() {
    #[derive(Default)]
    struct Fragile;
    #[system]
    impl Fragile {
        #[phase]
        fn fail(&mut self) -> Result<(), &'static str> {
            Err("first")
        }
        #[phase]
        fn skipped(&mut self, mut log: ResMut<Log>) {
            log.note("skipped");
        }
        #[after]
        fn close(&mut self, mut log: ResMut<Log>) -> SystemResult {
            log.note("closed");
            Err("second".into())
        }
    }
    let mut world = world!(systems(Fragile));
    assert_eq!(
        world.tick().unwrap_err().to_string(),
        "system `Fragile` failed: first"
    );
    assert_eq!(logged(&mut world), ["closed"]);
}

#[test]
fn a_parallel_group_finishes_and_reports_in_listed_order() {
    #[system]
    fn one(mut runs: Local<u32>) -> SystemResult {
        *runs += 1;
        if *runs == 1 {
            Err("one".into())
        } else {
            Ok(())
        }
    }
    #[system]
    fn two(mut wrecks: Spawner<dyn Wreck>, mut runs: Local<u32>) -> SystemResult {
        wrecks.spawn((Position(2), Scrap(0)));
        one(Local::from(&mut *runs)).map_err(|_| "two".into())
    }
    for threads in [1, 3] {
        let mut world = world!(systems(parallel(one, two, later)));
        world.set_threads(threads);
        assert_eq!(world.tick().unwrap_err().system(), "one");
        assert_eq!(
            (logged(&mut world).len(), all_positions(&world)),
            (1, vec![2])
        );
        assert!(world.tick().is_ok(), "the second error must not linger");
    }
}

#[test]
fn each_stops_at_its_first_error_and_keeps_that_rows_writes() {
    #[each(dyn Ship)]
    fn advance(position: &mut Position) -> SystemResult {
        position.0 += 10;
        if position.0 == 11 {
            Err("aground".into())
        } else {
            Ok(())
        }
    }
    let mut world = world!(systems(advance));
    ships!(world, 3);
    assert!(world.tick().is_err());
    assert_eq!(all_positions(&world), [10, 11, 2]);
}

#[test]
fn a_partitioned_error_is_the_first_in_row_order_on_any_number_of_threads() {
    #[each(dyn Ship, partitioned)]
    fn advance(position: &mut Position) -> SystemResult {
        position.0 = -position.0;
        if position.0 % 700 == -699 {
            Err(position.0.to_string().into())
        } else {
            Ok(())
        }
    }
    let outcomes = [1, 2, 7].map(|threads| {
        let mut world = world!(systems(advance));
        world.set_threads(threads);
        ships!(world, 5000);
        (world.tick().unwrap_err().to_string(), all_positions(&world))
    });
    assert_eq!(outcomes[0].0, "system `advance` failed: -699");
    assert!(outcomes[0] == outcomes[1] && outcomes[0] == outcomes[2]);
}

#[test]
fn the_first_panic_in_row_order_comes_before_any_error_on_any_number_of_threads() {
    #[each(dyn Ship, partitioned)]
    fn advance(position: &mut Position) -> SystemResult {
        position.0 = -position.0;
        match -position.0 {
            5 => Err("an earlier error".into()),
            row @ (2100 | 4100) => resume_unwind(Box::new(row)),
            _ => Ok(()),
        }
    }
    let is_skipped = |row| matches!(row, 6..1024 | 2101..3072 | 4101..5120);
    let expected = (0..9000).map(|row| if is_skipped(row) { row } else { -row });
    for threads in [1, 2, 7] {
        let mut world = world!(systems(advance));
        world.set_threads(threads);
        ships!(world, 9000);
        let payload = catch_unwind(AssertUnwindSafe(|| world.tick())).unwrap_err();
        assert_eq!(payload.downcast_ref(), Some(&2100));
        assert!(expected.clone().eq(all_positions(&world)));
    }
}

#[test]
fn a_run_that_fails_sees_the_same_changes_again() {
    #[each(dyn Ship, filter = Added<Hull>)]
    fn enrol(position: &Position, mut log: ResMut<Log>, mut visits: Local<u32>) -> SystemResult {
        *visits += 1;
        match *visits {
            2 => return Err("once".into()),
            4 => resume_unwind(Box::new(())),
            _ => log.note(position.0),
        }
        Ok(())
    }
    let mut world = world!(systems(enrol));
    ships!(world, 3);
    assert!(world.tick().is_err());
    assert!(catch_unwind(AssertUnwindSafe(|| world.tick())).is_err());
    assert_eq!(logged(&mut world), ["0", "0"]);
    assert_eq!(tick(&mut world), ["0", "1", "2"]);
    assert!(tick(&mut world).is_empty());
}

#[test]
fn a_phase_that_was_skipped_loses_no_change() {
    #[derive(Default)]
    struct Registry(bool);
    #[system]
    impl Registry {
        #[before]
        fn open(&mut self) -> SystemResult {
            match std::mem::replace(&mut self.0, true) {
                true => Ok(()),
                false => Err("closed".into()),
            }
        }
        #[phase]
        fn count(&mut self, new: Query<dyn Ship, (), Changed<Hull>>, mut log: ResMut<Log>) {
            log.note(new.count());
        }
    }
    let mut world = world!(systems(Registry));
    ships!(world, 3);
    assert!(world.tick().is_err());
    assert_eq!([tick(&mut world), tick(&mut world)], [["3"], ["0"]]);
}

#[test]
fn every_error_of_a_group_is_dropped_though_one_panics_in_its_drop() {
    use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
    static DROPS: AtomicU32 = AtomicU32::new(0);

    #[derive(Debug)]
    struct Leak {
        panics: bool,
    }
    impl std::fmt::Display for Leak {
        fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
            f.write_str("a leak")
        }
    }
    impl std::error::Error for Leak {}
    impl Drop for Leak {
        fn drop(&mut self) {
            DROPS.fetch_add(1, Relaxed);
            assert!(!self.panics);
        }
    }

    #[system]
    fn bail() -> Result<(), Leak> {
        Err(Leak { panics: false })
    }
    #[system]
    fn pump() -> Result<(), Leak> {
        Err(Leak { panics: true })
    }
    #[manifest(systems(parallel(bail, pump)))]
    struct Sinking;

    assert!(catch_unwind(|| drop(World::new(Sinking).tick())).is_err());
    assert_eq!(DROPS.load(Relaxed), 2);
}
