//! Systems that return an error.

use std::num::ParseIntError;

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
