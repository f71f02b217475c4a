//! Pause, the fixed timestep, rewinding and saves.

use std::time::Duration;

use defence::board::Cell;
use defence::clock::STEP;
use defence::contracts::Turret;
use defence::orders::Order::Build;
use defence::turrets::Weapon::Gun;
use defence::waves::Waves;
use defence::{Defence, Session, script};
use ecs_runtime::prelude::*;

use crate::{order, wait};

fn scripted(game: &mut Session, ticks: u64) -> String {
    script::play(game, script::PLAN, ticks).unwrap()
}

fn step(game: &Session) -> u32 {
    game.world.resources().invasion.step
}

#[test]
fn steps_follow_the_time_and_not_the_frames() {
    for (milliseconds, frames, steps) in [(4, 250, 50), (125, 8, 50), (60_000, 1, 12)] {
        let mut game = Session::new(Waves::default());
        wait(&mut game, 1.0); // Before the first turret, this does not count.
        order(&mut game, Build(Gun, Cell(0, 0))).unwrap();
        for _ in 0..frames {
            game.play(Duration::from_millis(milliseconds), None).unwrap();
        }
        assert_eq!(step(&game), steps, "at {milliseconds} ms a frame");
    }
}

#[test]
fn a_pause_stops_time_allows_building_and_is_not_rewound() {
    let mut game = Session::new(Waves::default());
    order(&mut game, Build(Gun, Cell(0, 0))).unwrap();
    wait(&mut game, 2.0);
    game.world.resources_mut().clock.paused = true;
    wait(&mut game, 2.0);
    order(&mut game, Build(Gun, Cell(0, 0))).unwrap();
    assert_eq!((step(&game), game.world.query::<dyn Turret, ()>().count()), (100, 2));

    game.rewind(Duration::from_secs(1)).unwrap();
    assert_eq!((step(&game), game.world.query::<dyn Turret, ()>().count()), (50, 1));
    assert!(game.world.resources().clock.paused);
}

#[test]
fn a_rewound_game_plays_the_same_again() {
    let mut game = Session::new(Waves::default());
    let (earlier, later) = (scripted(&mut game, 3000), scripted(&mut game, 500));
    // In pieces that are each too short to reach a snapshot.
    (0..1000).for_each(|_| game.rewind(STEP / 2).unwrap());
    assert_eq!(scripted(&mut game, 0), earlier);
    assert_eq!(scripted(&mut game, 500), later);

    assert_eq!(game.reach(), Duration::from_secs(60));
    game.rewind(Duration::from_secs(99)).unwrap();
    assert_eq!((step(&game), game.reach()), (500, Duration::ZERO));
    assert_eq!(scripted(&mut game, 3000), later);
}

#[test]
fn a_loaded_game_goes_on_as_the_saved_one_does() {
    let mut game = Session::new(Waves::default());
    scripted(&mut game, 1800);
    let mut save = Vec::new();
    game.world.save_to(&mut save).unwrap();
    let mut loaded = Session::from(World::<Defence>::load_from(&save[..]).unwrap());
    assert_eq!(scripted(&mut loaded, 500), scripted(&mut game, 500));
}
