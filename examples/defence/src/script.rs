//! A player with a shopping list, for tests and for comparing platforms.

use ecs_runtime::SystemResult;

use crate::board::Cell;
use crate::clock::STEP;
use crate::contracts::Turret;
use crate::orders::{Order, quote};
use crate::turrets::Weapon::{self, Frost, Gun, Mortar};
use crate::{Defence, Session};

/// Towers in the order in which they are built, each filled before the next.
pub type Plan = [(Cell, [Weapon; 3])];

pub const PLAN: &Plan = &[
    (Cell(6, 7), [Gun, Gun, Frost]),
    (Cell(14, 3), [Mortar, Gun, Frost]),
    (Cell(6, 8), [Mortar, Mortar, Gun]),
    (Cell(14, 4), [Mortar, Gun, Gun]),
    (Cell(10, 4), [Frost, Mortar, Gun]),
    (Cell(14, 7), [Frost, Gun, Gun]),
    (Cell(13, 7), [Mortar, Gun, Gun]),
];

/// Plays this many ticks of one step each, or until the game is over, and reports on it.
pub fn play(session: &mut Session, plan: &Plan, ticks: u64) -> SystemResult<String> {
    let turrets = |session: &Session| session.world.query::<dyn Turret, ()>().count();
    for _ in 0..ticks {
        let (player, built) = (&session.world.resources().player, turrets(session));
        if player.phase.is_over() {
            break;
        }
        let order = plan.get(built / 3).and_then(|&(cell, weapons)| {
            let weapon = weapons[built % 3];
            quote(weapon, cell, built % 3, player.gold).ok()?;
            Some(Order::Build(weapon, cell))
        });
        session.play(STEP, order)?;
    }
    let Defence { player, invasion, .. } = session.world.resources();
    Ok(format!(
        "{:?} after {} s: waves beaten {} of {}, lives {}, gold {}, turrets {}\n\
         score {}\n\
         checksum {:016x}",
        player.phase,
        (STEP * invasion.step).as_secs(),
        invasion.beaten,
        invasion.waves.len(),
        player.lives,
        player.gold,
        turrets(session),
        player.score,
        session.world.checksum()?,
    ))
}
