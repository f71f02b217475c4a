//! What instantiations of a generic system, conditions and the systems under them remember.

use std::collections::BTreeMap;

use ecs_runtime::SystemParam;
use ecs_runtime::history::{Error, ErrorKind, Kept, Saved};
use ecs_runtime::prelude::*;
use serde::{Deserialize, Serialize};

use crate::support::{assert_fails, bytes_of};

/// By the step of a counter: its total, and how many pings it read in its latest run.
#[derive(Resource, Clone, Default, Serialize, Deserialize)]
struct Log(BTreeMap<u32, (u32, usize)>);

#[derive(Message, Clone, Serialize, Deserialize)]
struct Ping;

struct Shot;

#[derive(SystemParam)]
struct Memory<'w> {
    total: Kept<'w, u32>,
    pings: MessageReader<'w, Ping>,
}

#[system]
fn count<T, const STEP: u32>(mut memory: Memory, mut log: ResMut<Log>) {
    *memory.total += STEP;
    let pings = memory.pings.read().count();
    log.0.insert(STEP, (*memory.total, pings));
}

#[system]
fn every_third(mut asked: Kept<u32>) -> bool {
    *asked += 1;
    *asked % 3 == 1
}

#[schedule(count::<Shot, 1>, when(every_third, count::<Shot, 10>))]
struct Counters;

#[manifest(systems(Counters))]
struct Game(Log);

/// Both counters have run, and the one under the condition has two pings to read.
fn game() -> World<Game> {
    let mut world = World::new(Game(Log::default()));
    for _ in 0..3 {
        world.write_message(Ping);
        world.tick().unwrap();
    }
    world
}

fn load<M: Saved>() -> Result<World<M>, Error> {
    World::load_from(&bytes_of(&game())[..])
}

const AFTER_THE_FOURTH_TICK: [(u32, (u32, usize)); 2] = [(1, (4, 0)), (10, (20, 2))];

#[test]
fn kept_values_and_read_positions_survive_a_save_and_a_snapshot() {
    let mut rewound = game();
    let snapshot = rewound.snapshot().unwrap();
    rewound.tick().unwrap();
    rewound.restore(&snapshot).unwrap();
    for mut world in [game(), load().unwrap(), rewound] {
        world.tick().unwrap();
        assert_eq!(world.resources().0.0, AFTER_THE_FOURTH_TICK.into());
    }
}

#[test]
fn they_follow_an_instantiation_to_another_place() {
    #[manifest(systems(count::<Shot, 10>, when(every_third, count::<Shot, 1>)))]
    struct Swapped(Log);

    let mut world = load::<Swapped>().unwrap();
    world.tick().unwrap();
    assert_eq!(world.resources().0.0, AFTER_THE_FOURTH_TICK.into());
}

#[test]
fn discard_names_one_instantiation_as_the_error_spells_it() {
    #[manifest(systems(without(Counters, count::<Shot, 10>)))]
    #[history(discard = "count_shot_1")]
    struct Careless(Log);
    #[manifest(systems(without(Counters, count::<Shot, 10>)))]
    #[history(discard = "count_shot_10")]
    struct Lean(Log);

    let words = ["`count<Shot, 10>`", "discard = \"count_shot_10\""];
    assert_fails(load::<Careless>(), ErrorKind::Contract, &words);
    let mut world = load::<Lean>().unwrap();
    world.tick().unwrap();
    assert_eq!(world.resources().0.0[&1], (4, 0));
}
