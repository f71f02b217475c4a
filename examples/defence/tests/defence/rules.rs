use defence::board::Cell;
use defence::contracts::*;
use defence::orders::Order::{Build, CallWave, Sell};
use defence::turrets::Weapon::{self, Frost, Gun, Mortar};
use defence::waves::Waves;
use defence::{Phase, Session, script};
use ecs_runtime::prelude::*;

use crate::{against, order, wait};

/// Beside the start of the road.
const SITE: Cell = Cell(2, 3);

#[test]
fn a_tower_takes_three_turrets_and_is_sold_with_them() {
    let mut game = Session::new(Waves::default());
    game.world.resources_mut().player.gold = 200;
    for reply in ["Gun built for 40 gold", "Gun built for 50 gold", "Gun built for 60 gold"] {
        assert_eq!(order(&mut game, Build(Gun, SITE)).unwrap(), reply);
    }
    assert_eq!(game.world.entity_count(), 4);
    for (refused, reason) in [
        (Build(Gun, SITE), "This tower is full"),
        (Build(Gun, Cell(2, 2)), "Build on the grass"),
        (Build(Gun, Cell(20, 0)), "Build on the grass"),
        (Build(Mortar, Cell(0, 0)), "That takes 80 gold"),
        (Sell(Cell(0, 0)), "No tower to sell here"),
    ] {
        assert_eq!(order(&mut game, refused).unwrap_err(), reason);
    }
    order(&mut game, Sell(SITE)).unwrap();
    assert_eq!(game.world.resources().player.gold, 50 + 112);
    assert_eq!(game.world.entity_count(), 0);
}

#[test]
fn a_turret_goes_round_its_states_and_forgets_a_dead_target() {
    let mut game = against("(breed: Grunt, count: 1, health: 14, gap: 9)");
    order(&mut game, Build(Gun, SITE)).unwrap();
    let mut seen = Vec::new();
    for _ in 0..150 {
        wait(&mut game, 0.02);
        let turret = game.world.query::<dyn Turret, View<dyn Turret>>().single().unwrap();
        let state = match (turret.aiming(), turret.reloading()) {
            (Some(_), _) => "aiming",
            (_, Some(_)) => "reloading",
            _ => "idle",
        };
        seen.push((state, turret.target().is_some()));
    }
    seen.dedup();
    assert_eq!(
        seen[..4],
        [("idle", false), ("aiming", true), ("reloading", true), ("idle", false)]
    );
    assert_eq!(seen[seen.len() - 2..], [("reloading", false), ("idle", false)]);
    assert_eq!(game.world.resources().player.gold, 130 - 40 + 7);
    assert_eq!(game.world.entity_count(), 2, "shots and flashes are gone");
}

/// What each of three creeps in a knot has lost after the first hit, and how many are chilled.
fn first_hit(weapon: Weapon, breed: &str) -> (Vec<u32>, usize, Session) {
    let mut game = against(&format!("(breed: {breed}, count: 3, health: 100, gap: 0.1)"));
    order(&mut game, Build(weapon, SITE)).unwrap();
    for _ in 0..500 {
        wait(&mut game, 0.02);
        let creeps = game.world.query::<dyn Creep, View<dyn Creep>>();
        let lost = Vec::from_iter(creeps.iter().map(|creep| 100 - creep.health().left));
        if lost.iter().any(|&lost| lost > 0) {
            return (lost, creeps.iter().filter(|creep| creep.chill().is_some()).count(), game);
        }
    }
    panic!("nothing was hit");
}

#[test]
fn each_weapon_hits_in_its_own_way() {
    for (weapon, breed, lost, chilled) in [
        (Gun, "Grunt", [7, 0, 0], 0),
        (Gun, "Brute", [4, 0, 0], 0),
        (Mortar, "Grunt", [34, 34, 34], 0),
        (Frost, "Grunt", [4, 4, 4], 3),
    ] {
        let hit = first_hit(weapon, breed);
        assert_eq!((hit.0, hit.1), (lost.into(), chilled), "{weapon:?} on {breed}");
    }
}

#[test]
fn a_chill_slows_a_creep_and_wears_off() {
    let (.., mut game) = first_hit(Frost, "Grunt");
    order(&mut game, Sell(SITE)).unwrap();
    let mut next_second = || {
        let lead =
            |game: &Session| game.world.query::<dyn Creep, &Travelled>().iter().next().unwrap().0;
        let before = lead(&game);
        wait(&mut game, 1.0);
        (100.0 * (lead(&game) - before)).round()
    };
    let [chilled, _, thawed] = [(); 3].map(|()| next_second());
    assert!((93.0..=94.0).contains(&chilled) && thawed == 170.0, "{chilled}, {thawed}");
}

#[test]
fn a_wave_can_be_called_early_once() {
    let mut game = Session::new(Waves::default());
    assert_eq!(order(&mut game, CallWave).unwrap(), "Called early for 10 gold");
    wait(&mut game, 0.02);
    assert_eq!(game.world.query::<dyn Creep, ()>().count(), 1);
    assert_eq!(order(&mut game, CallWave).unwrap_err(), "This wave is not over");
}

#[test]
fn creeps_that_reach_the_keep_end_the_game() {
    let mut game = against("(breed: Runner, count: 12, health: 1, gap: 0.1)");
    order(&mut game, CallWave).unwrap();
    wait(&mut game, 20.0);
    let player = &game.world.resources().player;
    assert_eq!((player.phase, player.lives), (Phase::Lost, 0));
    assert_eq!(game.world.query::<dyn Creep, ()>().count(), 2, "time has stopped");
    assert_eq!(order(&mut game, Build(Gun, SITE)).unwrap_err(), "The game is over");
}

#[test]
fn the_waves_take_about_five_minutes_and_more_than_guns() {
    let play = |plan: &script::Plan| {
        let mut game = Session::new(Waves::default());
        game.world.set_strict(true);
        script::play(&mut game, plan, 30_000).unwrap();
        let state = game.world.resources();
        (state.player.phase, state.invasion.step / 50)
    };
    assert!(matches!(play(script::PLAN), (Phase::Won, 240..360)));
    let guns = Vec::from_iter(script::PLAN.iter().map(|&(cell, _)| (cell, [Gun; 3])));
    assert!(matches!(play(&guns), (Phase::Lost, 150..)));
}
