//! A game whose archetypes and schedule build on another crate's.

use ecs_runtime::prelude::*;
use end_to_end::engine::{self, Escaped, Moving, Physics, Placed, Velocity};

/// Has the short name of one of the engine's components.
#[derive(Component, Debug, PartialEq)]
struct Position(&'static str);

#[archetype(abstract)]
trait Ranked: Placed {
    fn rank(&self) -> &Position;
}

#[archetype]
trait Runner: Moving + Ranked {}

#[system]
fn disqualify(mut escaped: MessageReader<Escaped>, mut ranks: Query<dyn Ranked, &mut Position>) {
    for Escaped(runner) in escaped.read() {
        ranks.get_mut(*runner).unwrap().0 = "out";
    }
}

#[schedule(Physics, disqualify)]
struct Lap;

#[manifest(archetypes(Runner), systems(Lap), schedules(Physics))]
struct Race;

#[test]
fn another_crates_schedule_runs_on_this_crates_archetypes() {
    let mut world = World::new(Race);
    let batch = [1, 5].map(|speed| (engine::Position(0), Velocity(speed), Position("in")));
    world.spawner::<dyn Runner>().spawn_batch(batch);
    world.run::<Physics>().unwrap();
    world.tick().unwrap();
    let runners = world.query::<dyn Runner, View>().into_iter();
    let standings: Vec<_> = runners
        .map(|runner| (runner.position().0, runner.rank().0))
        .collect();
    assert_eq!(standings, [(2, "in"), (10, "out")]);
}

#[test]
fn a_game_leaves_private_steps_out_of_another_crates_schedule() {
    #[manifest(
        archetypes(Runner),
        systems(without(Physics, watch_the_edge), without(Physics, Motion), disqualify)
    )]
    struct Relay;

    let mut world = World::new(Relay);
    let body = engine::Body(engine::Position(0), Velocity(10));
    let runner = world.spawner::<dyn Runner>().spawn((body, Position("in")));
    let mut escapes = world.subscribe::<Escaped>();
    world.tick().unwrap();
    assert_eq!(world.get(runner), Some(&engine::Position(10)));
    assert_eq!(world.read_messages(&mut escapes).count(), 1);
}

#[test]
fn each_form_of_generic_system_runs_on_this_crates_types() {
    #[derive(Component)]
    struct Laps(i32);

    impl engine::Counter for Laps {
        fn number(&mut self) -> &mut i32 {
            &mut self.0
        }
    }

    #[archetype]
    trait Scoreboard {
        fn laps(&self) -> &Laps;
    }

    #[manifest(
        archetypes(Scoreboard),
        systems(
            repeat(
                engine::is_below::<dyn Scoreboard, Laps, 10>,
                engine::add::<dyn Scoreboard, Laps, 4>
            ),
            engine::double::<Laps>,
            engine::Tax<Laps>
        )
    )]
    struct Stadium;

    let mut world = World::new(Stadium);
    let board = world.spawner::<dyn Scoreboard>().spawn(Laps(0));
    for expected in [12 * 2 - 1, 23 * 2 - 2] {
        world.tick().unwrap();
        assert_eq!(world.get::<Laps>(board).unwrap().0, expected);
    }
    let expected = "\
tick
  repeat is_below<dyn Scoreboard, Laps, 10>
    add<dyn Scoreboard, Laps, 4>
  double<Laps>
  Tax<Laps> (raise, collect)
";
    assert_eq!(world.schedule().to_string(), expected);
}
