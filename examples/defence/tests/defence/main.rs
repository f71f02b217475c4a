//! The game with no window. `cargo xtask browser` tests it in a page.

mod program;
mod rules;
mod time;
mod waves;

use std::time::Duration;

use defence::Session;
use defence::clock::{STEP, steps};
use defence::orders::Order;
use defence::waves::Waves;

/// A game of one wave, which starts at once. A skipped command fails it.
fn against(groups: &str) -> Session {
    let waves = Waves::parse("test.ron", &format!("[(rest: 0, groups: [{groups}])]")).unwrap();
    let mut game = Session::new(waves);
    game.world.set_strict(true);
    game
}

/// Gives an order in a frame that takes no time.
fn order(game: &mut Session, order: Order) -> Result<String, String> {
    game.play(Duration::ZERO, Some(order)).unwrap().expect("each order gets a reply").0
}

fn wait(game: &mut Session, seconds: f32) {
    for _ in 0..steps(seconds) {
        game.play(STEP, None).unwrap();
    }
}
