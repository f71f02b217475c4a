//! How buildings grow, trade and decay. Chances are in percent, each tick.

use ecs_runtime::prelude::*;

use crate::Dice;
use crate::archetypes::{Building, Commercial, RoadServed};
use crate::components::*;

const START_CHANCE: u8 = 25;
const CONSTRUCTION_TICKS: u32 = 3;
const GROWTH_CHANCE: u8 = 5;
const TOP_LEVEL: u32 = 3;
/// A building can be abandoned after more unserved ticks than this.
const PATIENCE: u32 = 10;
const ABANDON_CHANCE: u8 = 25;
const RECOVERY_CHANCE: u8 = 25;

/// Bound to the abstract `Building`, this one system serves homes, shops and factories.
#[each(dyn Building)]
pub fn development(
    lot: &mut Development,
    access: &RoadAccessUser,
    power: &PowerConsumer,
    mut dice: ResMut<Dice>,
) {
    let served = access.has_road && power.is_powered();
    lot.unserved_ticks = if served {
        0
    } else {
        lot.unserved_ticks.saturating_add(1)
    };

    match lot.stage {
        Stage::EmptyLot if served && dice.percent(START_CHANCE) => {
            let ticks_left = CONSTRUCTION_TICKS;
            lot.stage = Stage::UnderConstruction { ticks_left };
        }
        Stage::UnderConstruction { ticks_left: ..=1 } => {
            lot.stage = Stage::Developed;
            lot.level = 1;
        }
        Stage::UnderConstruction { ref mut ticks_left } => *ticks_left -= 1,
        Stage::Developed if served && lot.level < TOP_LEVEL && dice.percent(GROWTH_CHANCE) => {
            lot.level += 1;
        }
        Stage::Developed if lot.unserved_ticks > PATIENCE && dice.percent(ABANDON_CHANCE) => {
            lot.stage = Stage::Abandoned;
        }
        Stage::Abandoned if served && dice.percent(RECOVERY_CHANCE) => {
            lot.stage = Stage::Developed;
        }
        _ => {}
    }
}

/// A bigger and better staffed shop serves more customers.
#[each(dyn Commercial)]
pub fn commerce(shop: &mut Shop, lot: &Development, employer: &Employer) {
    let effort = f64::from(10 * lot.level * (employer.staff + 1));
    shop.capacity = (effort / f64::from(employer.posts.max(1))).round() as u32;
}

/// Plants want a road but use no power, so `PowerConsumer` is asked for as an `Option`.
#[each(dyn RoadServed)]
pub fn building_state(
    state: &mut BuildingState,
    access: &RoadAccessUser,
    power: Option<&PowerConsumer>,
) {
    *state = if power.is_some_and(|power| !power.is_powered()) {
        BuildingState::NoPower
    } else if !access.has_road {
        BuildingState::NoRoad
    } else {
        BuildingState::Fine
    };
}
