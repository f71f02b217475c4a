//! `when` and `repeat`.

use std::panic::{AssertUnwindSafe, catch_unwind};

use ecs_runtime::{Entered, Left};

use crate::fleet::*;

#[system]
fn say<const WORD: char>(mut log: ResMut<Log>) {
    log.0.push(WORD.into());
}

#[system]
fn answer<const ANSWER: bool>() -> bool {
    ANSWER
}

/// Holds `TIMES` times in a row, fails once, and starts again.
#[system]
fn times<const TIMES: u32>(mut asked: Local<u32>) -> bool {
    *asked = (*asked + 1) % (TIMES + 1);
    *asked != 0
}

#[system]
fn has_wreck(wrecks: Query<dyn Wreck, ()>) -> bool {
    wrecks.count() > 0
}

#[system]
fn count_ships(ships: Query<dyn Ship, ()>, mut log: ResMut<Log>) {
    log.note(ships.count());
}

fn add_wreck(world: &mut World<impl ecs_runtime::Registers<dyn Wreck>>) -> Entity<dyn Wreck> {
    world.spawner::<dyn Wreck>().spawn((Position(0), Scrap(0)))
}

#[test]
fn when_asks_once_in_each_run_and_runs_all_its_steps_or_none() {
    let mut world = world!(systems(
        say::<'<'>,
        when(times::<2>, say::<'a'>, say::<'b'>),
        say::<'>'>
    ));
    let ticks = [(); 4].map(|()| tick(&mut world).concat());
    assert_eq!(ticks, ["<ab>", "<ab>", "<>", "<ab>"]);
}

#[test]
fn conditions_nest_in_each_other_and_in_schedules() {
    #[schedule(repeat(times::<3>, say::<'b'>), when(answer::<false>, say::<'x'>))]
    struct Inner;
    let mut world = world!(
        systems(
            repeat(
                times::<2>,
                say::<'a'>,
                when(answer::<true>, Inner, say::<'c'>),
                when(answer::<false>, when(answer::<true>, say::<'x'>)),
                say::<'d'>
            ),
            repeat(times::<0>, say::<'x'>),
            say::<'e'>
        ),
        schedules(Inner)
    );
    assert_eq!(tick(&mut world).concat(), "abbbcdabbbcde");
    assert_eq!(world.ticks(), 1);
    world.run::<Inner>().unwrap();
    assert_eq!(logged(&mut world).concat(), "bbb");
}

#[test]
fn a_conditions_commands_apply_before_its_steps_and_also_if_it_fails_to_hold() {
    #[system]
    fn launch<const ANSWER: bool>(mut ships: Spawner<dyn Ship>) -> bool {
        ships.spawn((Position(0), Hull(1)));
        ANSWER
    }
    let mut world = world!(systems(
        when(launch::<true>, count_ships),
        when(launch::<false>, say::<'x'>),
        count_ships
    ));
    assert_eq!(tick(&mut world), ["1", "2"]);
}

#[test]
fn repeat_sees_the_commands_and_the_changes_of_its_steps() {
    #[system]
    fn any_is_hit(hit: Query<dyn Ship, (), Changed<Hull>>) -> bool {
        hit.count() > 0
    }
    #[each(dyn Ship)]
    fn burn(ship: Entity<dyn Ship>, hull: &Hull, mut commands: Commands, mut log: ResMut<Log>) {
        log.note(hull.0);
        if hull.0 > 7 {
            commands.insert(ship, Hull(hull.0 - 1));
        }
    }
    let mut world = world!(systems(repeat(any_is_hit, burn)));
    ships!(world, 1);
    assert_eq!(tick(&mut world), ["10", "9", "8", "7"]);
    assert!(tick(&mut world).is_empty());
}

#[test]
fn an_error_under_conditions_ends_the_tick_and_the_next_one_asks_afresh() {
    #[system]
    fn fail_once(mut has_failed: Local<bool>) -> SystemResult {
        match std::mem::replace(&mut *has_failed, true) {
            false => Err("stalled".into()),
            true => Ok(()),
        }
    }
    let mut world = world!(systems(
        repeat(
            times::<2>,
            say::<'a'>,
            when(answer::<true>, fail_once),
            say::<'b'>
        ),
        say::<'c'>
    ));
    assert_eq!(world.tick().unwrap_err().system(), "fail_once");
    assert_eq!(
        (logged(&mut world).concat(), world.ticks()),
        ("a".into(), 0)
    );
    assert_eq!(tick(&mut world).concat(), "abc");
}

#[test]
fn a_conditions_skipped_command_is_reported_and_in_strict_mode_stops_its_steps() {
    #[system]
    fn sink_twice(wrecks: Query<dyn Wreck, Entity>, mut commands: Commands) -> bool {
        for wreck in wrecks.iter().chain(&wrecks) {
            commands.despawn(wreck);
        }
        true
    }
    let mut world = world!(systems(when(sink_twice, say::<'a'>)));
    add_wreck(&mut world);
    assert_eq!(world.tick().unwrap().skipped()[0].system(), "sink_twice");
    assert_eq!(logged(&mut world), ["a"]);

    add_wreck(&mut world);
    world.set_strict(true);
    assert_eq!(world.tick().unwrap_err().system(), "sink_twice");
    assert!(logged(&mut world).is_empty());
}

#[test]
fn a_panic_in_a_condition_or_under_one_drops_its_commands_and_stops_the_tick() {
    /// Its second run panics, when the answer that it last gave is `true`.
    #[system]
    fn brittle(mut runs: Local<u32>, mut ships: Spawner<dyn Ship>) -> bool {
        *runs += 1;
        ships.spawn((Position(0), Hull(1)));
        assert_ne!(*runs, 2);
        true
    }
    #[system]
    fn brittle_step(runs: Local<u32>, ships: Spawner<dyn Ship>) {
        brittle(runs, ships);
    }
    fn check(mut world: World<impl Logged>) {
        assert_eq!(tick(&mut world), ["1", "z"]);
        assert!(catch_unwind(AssertUnwindSafe(|| world.tick())).is_err());
        assert!(logged(&mut world).is_empty());
        assert_eq!(tick(&mut world), ["2", "z"]);
    }
    check(world!(systems(when(brittle, count_ships), say::<'z'>)));
    check(world!(systems(
        when(answer::<true>, brittle_step, count_ships),
        say::<'z'>
    )));
}

#[test]
fn a_skipped_system_keeps_its_window_of_changes() {
    #[system]
    fn watch(
        added: Query<dyn Ship, &Position, Added<Hull>>,
        changed: Query<dyn Ship, &Position, Changed<Hull>>,
        mut log: ResMut<Log>,
    ) {
        log.note((positions(&added), positions(&changed)));
    }
    let mut world = world!(systems(when(has_wreck, watch)));
    let (ships, wreck) = (ships!(world, 3), add_wreck(&mut world));
    assert_eq!(tick(&mut world), ["([0, 1, 2], [0, 1, 2])"]);

    world.despawn(wreck).unwrap();
    world.get_mut::<Hull>(ships[1]).unwrap().0 = 1;
    assert!(tick(&mut world).is_empty());
    world.spawner::<dyn Ship>().spawn((Position(7), Hull(1)));
    (0..3).for_each(|_| assert!(tick(&mut world).is_empty()));

    add_wreck(&mut world);
    assert_eq!(tick(&mut world), ["([7], [1, 7])"]);
    assert_eq!(tick(&mut world), ["([], [])"]);
}

#[test]
#[cfg_attr(miri, ignore = "fills a backlog")]
fn a_skipped_reader_has_a_bounded_backlog_and_counts_what_it_lost() {
    #[derive(Message)]
    struct Ping;

    #[system]
    fn read(
        mut pings: MessageReader<Ping>,
        mut removed: Removed<Hull>,
        mut entered: Entered<dyn Ship>,
        mut left: Left<dyn Ship>,
        mut log: ResMut<Log>,
    ) {
        log.note((pings.read().count(), pings.lost()));
        log.note((removed.read().count(), removed.lost()));
        log.note((entered.read().count(), entered.lost()));
        log.note((left.read().count(), left.lost()));
    }
    /// It is asked in each tick, so all is kept for it.
    #[system]
    fn dawdle(pings: MessageReader<Ping>, wrecks: Query<dyn Wreck, ()>) -> bool {
        assert_eq!(pings.lost(), 0);
        has_wreck(wrecks)
    }
    #[system]
    fn dawdle_after(pings: MessageReader<Ping>) {
        assert_eq!(pings.lost(), 0);
    }
    #[schedule(read)]
    struct Reading;

    let mut world = world!(systems(when(dawdle, Reading), dawdle_after));
    ships!(world, 65_540);
    world.despawn_all::<dyn Ship>();
    (0..65_540).for_each(|_| world.write_message(Ping));
    (0..2).for_each(|_| assert!(tick(&mut world).is_empty()));
    add_wreck(&mut world);
    assert_eq!(tick(&mut world), ["(65536, 4)"; 4]);
    assert_eq!(tick(&mut world), ["(0, 4)"; 4]);
}

#[test]
fn the_printed_schedule_shows_what_is_under_each_condition() {
    let world = world!(systems(
        when(has_wreck, repeat(times::<2>, count_ships), say::<'a'>),
        count_ships
    ));
    let expected = "\
tick
  when has_wreck
    repeat times<2>
      count_ships
    say<'a'>
  count_ships
";
    assert_eq!(world.schedule().to_string(), expected);
}

#[test]
#[cfg(feature = "tracing")]
fn a_trace_has_a_span_for_each_condition_with_its_name() {
    let mut world = world!(systems(when(
        answer::<true>,
        repeat(times::<1>, say::<'a'>)
    )));
    let expected = [
        "when \"answer<true>\"",
        "system \"answer<true>\"",
        "repeat \"times<1>\"",
        "system \"times<1>\"",
        "system \"say<'a'>\"",
        "system \"times<1>\"",
    ];
    assert_eq!(crate::inspection::spans_of_a_tick(&mut world), expected);
}
