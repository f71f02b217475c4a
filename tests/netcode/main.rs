//! A world under the `SyncTestSession` of `ggrs`, which uses no network. In each frame it rolls the
//! game back, runs it forward again, and compares the checksums with those of the first time.

mod game;

use ecs_runtime::prelude::*;
use ecs_runtime::save::Snapshot;
use ggrs::{GgrsError, GgrsRequest, PredictRepeatLast, SessionBuilder};

use self::game::{Battle, BugFrom, Press, Score};

/// How many frames each rollback goes back.
const DISTANCE: usize = 3;
const FRAMES: u32 = 2000;

struct Config;

impl ggrs::Config for Config {
    type Input = u8;
    type InputPredictor = PredictRepeatLast;
    type State = Snapshot<Battle>;
    type Address = ();
}

fn battle(bug_from: u32) -> World<Battle> {
    World::new(Battle {
        score: Score::default(),
        bug_from: BugFrom(bug_from),
    })
}

fn button(frame: u32, player: u8) -> u8 {
    let mixed = (2 * frame + u32::from(player)).wrapping_mul(0x9e37_79b9);
    ((mixed ^ mixed >> 15).wrapping_mul(0x85eb_ca6b) >> 16) as u8 % 6
}

fn advance(world: &mut World<Battle>, buttons: impl Iterator<Item = u8>) {
    for (player, button) in (0..).zip(buttons) {
        world.write_message(Press { player, button });
    }
    world.tick().unwrap();
}

/// Returns how many times the world was restored.
fn play(world: &mut World<Battle>) -> Result<u32, GgrsError> {
    let builder = SessionBuilder::<Config>::new().with_num_players(2)?;
    let mut session = builder
        .with_check_distance(DISTANCE)
        .start_synctest_session()?;
    let mut restores = 0;
    for frame in 0..FRAMES {
        for player in 0..2 {
            session.add_local_input(player.into(), button(frame, player))?;
        }
        for request in session.advance_frame()? {
            match request {
                GgrsRequest::SaveGameState { cell, frame } => {
                    assert_eq!(world.ticks(), frame as u64);
                    let checksum = world.checksum().unwrap().into();
                    cell.save(frame, Some(world.snapshot().unwrap()), Some(checksum));
                }
                GgrsRequest::LoadGameState { cell, .. } => {
                    world.restore(&cell.data().unwrap()).unwrap();
                    restores += 1;
                }
                GgrsRequest::AdvanceFrame { inputs } => {
                    advance(world, inputs.into_iter().map(|(button, _)| button));
                }
            }
        }
    }
    Ok(restores)
}

#[test]
fn thousands_of_frames_replay_without_a_mismatch() {
    let mut world = battle(u32::MAX);
    let restores = play(&mut world).unwrap();
    assert!(restores > FRAMES - 10);

    // A peer that never had to roll back is in the same state.
    let mut peer = battle(u32::MAX);
    for frame in 0..FRAMES {
        advance(&mut peer, (0..2).map(|player| button(frame, player)));
    }
    assert_eq!(world.checksum().unwrap(), peer.checksum().unwrap());

    let score = &world.resources().score;
    let went_with_their_targets = score.missiles_gone - score.hits;
    let events = [
        score.fallen,
        score.recovered,
        score.wounded,
        went_with_their_targets,
    ];
    assert!(events.iter().all(|&count| count > 100), "{score:?}");
}

#[test]
fn a_local_that_steers_the_game_is_caught() {
    let mut world = battle(100);
    let result = play(&mut world);
    assert!(
        matches!(result, Err(GgrsError::MismatchedChecksum { current_frame, .. }) if current_frame > 100),
        "{result:?}"
    );
}
