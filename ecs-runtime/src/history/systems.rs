//! What systems remember: how far they have seen changes, and their `Kept` values.

use std::collections::HashMap;

use super::contracts::Plan;
use super::error::{Error, Result};
use super::frame::{System, Values};
use crate::schedule;

pub(crate) trait KeptValue: Send + Sync {
    fn pack(&self) -> Result<Values>;
    fn unpack(&self, stored: &Values) -> Result<()>;
}

pub(super) fn capture(plan: &Plan, schedules: &[schedule::Plan]) -> Result<Vec<System>> {
    let memories = schedules.iter().flat_map(schedule::Plan::memories);
    let mut systems = Vec::new();
    for (name, memory) in plan.systems.iter().zip(memories) {
        let kept = memory
            .kept
            .iter()
            .map(|value| value.pack())
            .collect::<Result<_>>();
        let kept = kept.map_err(|error| error.within(format_args!("the system `{name}`")))?;
        systems.push(System {
            name: name.clone(),
            seen: memory.seen,
            kept,
        });
    }
    Ok(systems)
}

/// A system that is not stored stays as a new world has it.
pub(super) fn restore(
    plan: &Plan,
    schedules: &mut [schedule::Plan],
    stored: &[System],
) -> Result<()> {
    let by_name: HashMap<_, _> = stored.iter().map(|system| (&system.name, system)).collect();
    let today = || plan.systems.iter().map(|name| by_name.get(name));
    for (system, seen) in today().zip(schedules.iter_mut().flat_map(schedule::Plan::seen_mut)) {
        *seen = system.map_or(0, |system| system.seen);
    }
    let memories = schedules.iter().flat_map(schedule::Plan::memories);
    let places: HashMap<_, _> = plan
        .systems
        .iter()
        .zip(memories.map(|memory| memory.kept))
        .collect();
    for System { name, kept, .. } in stored {
        if plan
            .manifest
            .discards
            .contains(&&*own_name(name).to_lowercase())
        {
            continue;
        }
        let places = places.get(name).copied().unwrap_or_default();
        if places.len() < kept.len() {
            return Err(Error::contract(format_args!(
                "a `Kept` value of the system `{name}` is stored, and no system of that name has a \
                 place for it; to drop it, give {} `#[history(discard = \"{}\")]`",
                plan.manifest,
                own_name(name)
            )));
        }
        let unpacked = places
            .iter()
            .zip(kept)
            .try_for_each(|(place, value)| place.unpack(value));
        unpacked.map_err(|error| error.within(format_args!("the system `{name}`")))?;
    }
    Ok(())
}

/// `Audit/watch#2` is the second `watch` of the schedule `Audit`.
fn own_name(listing: &str) -> &str {
    let name = listing.rsplit('/').next().unwrap_or(listing);
    name.split('#').next().unwrap_or(name)
}
