//! The free slots as they are stored.
//!
//! The spawning members of a parallel group draw ids from interleaved lanes, so one that is busier
//! than the others leaves many slots free that were never used. Those are stored as ranges.

use super::error::{Error, Result};
use super::frame::{Gaps, Slots};
use crate::base::RawEntity;
use crate::storage::{Storage, Table};

/// Ranges may reach this many times as far as there are listed slots. That bounds the memory that a
/// forged file can claim, and suffices for a group with this many spawning members.
const MAX_SPREAD: usize = 32;

pub(super) fn capture(storage: &Storage) -> Slots {
    let live = storage.tables().iter().map(Table::len).sum();
    let retired = storage.slots().retired(live);
    let ids = || storage.slots().free_ids().map(RawEntity::id);
    let (mut free, mut gaps) = (Vec::new(), Vec::<Gaps>::new());
    for id in ids() {
        // The first id of a slot is its index.
        let Ok(slot) = u32::try_from(id) else {
            free.push(id);
            continue;
        };
        match gaps.last_mut() {
            Some(last) if last.after == free.len() && slot < last.low => last.low = slot,
            _ => gaps.push(Gaps {
                after: free.len(),
                low: slot,
                high: slot,
            }),
        }
    }
    if !are_sound(&gaps, free.len(), live + free.len() + retired.len()) {
        (free, gaps) = (ids().collect(), Vec::new());
    }
    Slots {
        free,
        retired,
        gaps,
    }
}

/// Whether the ranges are in order, apart, and within the limit.
fn are_sound(gaps: &[Gaps], free: usize, listed: usize) -> bool {
    let is_sound = |range: &Gaps| {
        range.low <= range.high && range.after <= free && range.high as usize / MAX_SPREAD < listed
    };
    gaps.iter().all(is_sound) && gaps.is_sorted_by(|a, b| a.high < b.low && a.after <= b.after)
}

pub(super) fn entities(ids: &[u64]) -> Result<Vec<RawEntity>> {
    let entities = ids
        .iter()
        .map(|&id| RawEntity::from_id(id))
        .collect::<Option<_>>();
    entities.ok_or_else(|| Error::damaged("an entity id is out of range"))
}

pub(super) fn contradiction() -> Error {
    Error::damaged("the entity ids contradict each other")
}

/// The ids that will be given out next, from the last to the first. `live` has those of each table.
pub(super) fn free_ids(slots: &Slots, live: &[Vec<RawEntity>]) -> Result<Vec<RawEntity>> {
    let free = entities(&slots.free)?;
    let Some(last) = slots.gaps.last() else {
        return Ok(free);
    };
    let listed = live.iter().flatten().chain(&free).map(|id| id.index());
    let listed = listed.chain(slots.retired.iter().map(|&slot| slot as usize));
    let mut listed: Vec<usize> = listed.collect();
    listed.sort_unstable();
    listed.dedup();
    if !are_sound(&slots.gaps, free.len(), listed.len()) {
        return Err(contradiction());
    }
    let (mut all, mut taken) = (Vec::new(), 0);
    let mut is_listed = vec![false; last.high as usize + 1];
    let below = listed.partition_point(|&slot| slot < is_listed.len());
    listed[..below]
        .iter()
        .for_each(|&slot| is_listed[slot] = true);
    for range in &slots.gaps {
        all.extend_from_slice(&free[taken..range.after]);
        taken = range.after;
        let unused = (range.low..=range.high).rev();
        let unused = unused.filter(|&slot| !is_listed[slot as usize]);
        all.extend(unused.map(RawEntity::first_in));
    }
    all.extend_from_slice(&free[taken..]);
    Ok(all)
}
