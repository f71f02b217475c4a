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
