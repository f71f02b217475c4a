//! What the player can do. The host writes an `Order`, and reads the `Reply`.

use ecs_runtime::{Lookup, prelude::*};
use serde::{Deserialize, Serialize};

use crate::board::{Cell, Point};
use crate::contracts::{Facing, Idle, MountedOn, Tower, Turret};
use crate::creeps::Invasion;
use crate::turrets::Weapon;
use crate::{Phase, Player};

pub const TURRETS_TO_A_TOWER: usize = 3;

#[derive(Message, Clone, Copy, Debug, Serialize, Deserialize)]
pub enum Order {
    Build(Weapon, Cell),
    /// Gives back three quarters of what the tower cost.
    Sell(Cell),
    /// Starts the next wave at once, for two gold for each second saved.
    CallWave,
}

/// What was done, or why not, in words for the player.
#[derive(Message, Clone)]
pub struct Reply(pub Result<String, String>);

/// What a turret costs on a cell whose tower has this many already, or why it cannot be built.
pub fn quote(weapon: Weapon, cell: Cell, mounted: usize, gold: u32) -> Result<u32, String> {
    let price = weapon.price(mounted);
    if !cell.is_on_board() || cell.is_road() {
        Err("Build on the grass".into())
    } else if mounted == TURRETS_TO_A_TOWER {
        Err("This tower is full".into())
    } else if price > gold {
        Err(format!("That takes {price} gold"))
    } else {
        Ok(price)
    }
}

#[system]
pub fn obey(
    mut orders: MessageReader<Order>,
    mut replies: MessageWriter<Reply>,
    (mut player, mut invasion): (ResMut<Player>, ResMut<Invasion>),
    (grid, mounted): (Lookup<dyn Tower, Cell>, Lookup<dyn Turret, MountedOn>),
    (mut towers, mut turrets): (Spawner<dyn Tower>, Spawner<dyn Turret>),
    weapons: Query<dyn Turret, &Weapon>,
    mut commands: Commands,
) {
    // One a tick: a spawn applies when the system ends, so a second order would not see the first.
    let Some(&order) = orders.read().next() else {
        return;
    };
    let mut carry_out = || match order {
        _ if player.phase.is_over() => Err("The game is over".into()),
        Order::Build(weapon, cell) => {
            let tower = grid.of(&cell).next();
            let count = tower.map_or(0, |tower| mounted.of(&tower).count());
            let price = quote(weapon, cell, count, player.gold)?;
            let tower = tower.unwrap_or_else(|| towers.spawn(cell));
            let Point(x, y) = cell.centre();
            turrets.spawn((weapon, MountedOn(tower), Facing(Point(x, y - 1.0)), Idle));
            player.gold -= price;
            player.phase = Phase::Fighting;
            Ok(format!("{weapon:?} built for {price} gold"))
        }
        Order::Sell(cell) => {
            let tower = grid.of(&cell).next().ok_or("No tower to sell here")?;
            let sold = mounted.of(&tower).filter_map(|turret| weapons.get(turret));
            let refund = sold.zip(0..).map(|(weapon, n)| weapon.price(n)).sum::<u32>() * 3 / 4;
            commands.despawn(tower);
            player.gold += refund;
            Ok(format!("Sold for {refund} gold"))
        }
        Order::CallWave => {
            let bonus = 2 * invasion.countdown().ok_or("This wave is not over")?;
            invasion.wait = 0;
            player.gold += bonus;
            player.phase = Phase::Fighting;
            Ok(format!("Called early for {bonus} gold"))
        }
    };
    replies.write(Reply(carry_out()));
}
