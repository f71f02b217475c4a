//! `without(..)`: a schedule less some of its steps.

use crate::fleet::*;

mod library {
    use crate::fleet::*;

    #[system]
    fn say<const WORD: char>(mut log: ResMut<Log>) {
        log.0.push(WORD.into());
    }

    #[system]
    fn first(mut log: ResMut<Log>) {
        log.0.push("1".into());
    }

    #[system]
    fn idle() {}

    #[system]
    fn awake(mut log: ResMut<Log>) -> bool {
        log.0.push("?".into());
        true
    }

    #[schedule(first, say::<'c'>)]
    struct Deep;

    #[schedule(first, parallel(say::<'a'>, idle), when(awake, say::<'b'>, Deep), say::<'d'>)]
    pub struct All;
}

use library::All;

#[test]
fn a_system_is_left_out_at_every_depth_and_only_of_that_listing() {
    let mut world = world!(systems(without(All, first), All));
    assert_eq!(tick(&mut world).concat(), "a?bcd1a?b1cd");
}

#[test]
fn a_condition_or_a_nested_schedule_goes_with_all_that_is_under_it() {
    let mut world = world!(systems(without(All, awake), without(All, Deep)));
    assert_eq!(tick(&mut world).concat(), "1ad1a?bd");
}

#[test]
fn a_generic_name_covers_one_instantiation_or_without_arguments_all() {
    let mut world = world!(systems(without(All, say::<'b'>), without(All, say)));
    assert_eq!(tick(&mut world).concat(), "1a?1cd1?1");
}

#[test]
fn the_names_of_nested_withouts_add_up_and_show_in_the_printed_schedule() {
    #[schedule(without(All, say::<'a'>, Deep))]
    struct Less;
    let mut world = world!(systems(without(Less, first, idle)), schedules(Less));
    assert_eq!(tick(&mut world).concat(), "?bd");
    world.run::<Less>().unwrap();
    assert_eq!(logged(&mut world).concat(), "1?bd");
    let expected = "\
tick
  Less without first, idle
    All without say<'a'>, Deep
      when awake
        say<'b'>
      say<'d'>
Less
  All without say<'a'>, Deep
    first
    parallel
      idle
    when awake
      say<'b'>
    say<'d'>
";
    assert_eq!(world.schedule().to_string(), expected);
}

#[test]
fn what_is_left_out_is_not_judged_and_takes_no_id_lane() {
    #[derive(Resource)]
    struct Wind;
    #[system]
    fn blow(_: Res<Wind>) {}
    #[system]
    fn is_windy(_: Res<Wind>) -> bool {
        true
    }
    #[system]
    fn rival(_: ResMut<Log>, _: Spawner<dyn Ship>) {}
    #[system]
    fn launch(mut log: ResMut<Log>, mut ships: Spawner<dyn Ship>) {
        log.note([0, 1].map(|n| ships.spawn((Position(n), Hull(1))).id() as u32));
    }
    #[schedule(blow, parallel(rival, launch), when(is_windy, rival))]
    struct Unfit;

    let mut world = world!(systems(without(Unfit, blow, rival, is_windy)));
    assert_eq!(tick(&mut world), tick(&mut world!(systems(launch))));
}
