//! Copies of what systems remember: how far they have seen changes, and their `Kept` values.
//!
//! A `Kept` value need not be `Clone`, and generic code cannot ask whether it is. It does have
//! serde, so it is packed as for a save, into a buffer that is reused.

use crate::base::HeldPanic;
use crate::save::error::Result;
use crate::save::frame::Values;
use crate::save::systems::{KeptValue, kept_values};
use crate::schedule::PreparedSchedule;

#[derive(Default)]
pub(super) struct Memories {
    seen: Vec<u64>,
    kept: Vec<Values>,
}

fn all_kept(schedules: &[PreparedSchedule]) -> impl Iterator<Item = &dyn KeptValue> {
    let memories = schedules.iter().flat_map(PreparedSchedule::memories);
    memories.flat_map(|memory| kept_values(memory.saved))
}

impl Memories {
    pub fn take(&mut self, schedules: &[PreparedSchedule]) -> Result<()> {
        let memories = schedules.iter().flat_map(PreparedSchedule::memories);
        self.seen.clear();
        self.seen.extend(memories.map(|memory| memory.seen));
        for (at, value) in all_kept(schedules).enumerate() {
            match self.kept.get_mut(at) {
                Some(packed) => value.pack_into(packed)?,
                None => self.kept.push(value.pack()?),
            }
        }
        Ok(())
    }

    /// The first half of a restore, which may fail and changes nothing.
    pub fn stage(&self, schedules: &mut [PreparedSchedule]) -> Result<()> {
        let mut kept = all_kept(schedules).zip(&self.kept);
        kept.try_for_each(|(value, packed)| value.stage(packed))
    }

    /// The second half.
    pub fn commit(&self, schedules: &mut [PreparedSchedule], panic: &mut HeldPanic) {
        let places = schedules.iter_mut().flat_map(PreparedSchedule::seen_mut);
        for (place, &seen) in places.zip(&self.seen) {
            *place = seen;
        }
        for value in all_kept(schedules) {
            panic.run(|| value.commit());
        }
    }
}
