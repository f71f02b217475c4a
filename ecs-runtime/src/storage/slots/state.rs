//! Reading out and rebuilding the slots, for saves, snapshots and histories.

use super::{Slot, Slots};
use crate::base::RawEntity;

const RETIRED: u32 = 0;

impl Slots {
    /// The ids that free slots will give out, from the last to the first.
    pub(crate) fn free_ids(&self) -> impl Iterator<Item = RawEntity> {
        self.free.iter().map(|&index| self.next_in(index))
    }

    pub(crate) fn retired(&self, live: usize) -> Vec<u32> {
        let is_retired = |&index: &u32| self.slots[index as usize].generation_and_table == RETIRED;
        let count = self.slots.len() - self.free.len() - live;
        (0..self.slots.len() as u32)
            .filter(is_retired)
            .take(count)
            .collect()
    }

    pub(in crate::storage) fn copy_from(&mut self, source: &Self) {
        self.slots.clone_from(&source.slots);
        self.free.clone_from(&source.free);
    }

    /// `None` unless the entities of `tables`, `free` and `retired` fill each slot exactly once.
    pub(in crate::storage) fn rebuild(
        tables: &[Vec<RawEntity>],
        free: &[RawEntity],
        retired: &[u32],
    ) -> Option<Self> {
        let count = tables.iter().map(Vec::len).sum::<usize>() + free.len() + retired.len();
        let mut slots = vec![None; count];
        let mut fill = |index: usize, slot| slots.get_mut(index).map(|place| *place = Some(slot));
        let vacant = |generation_and_table| Slot {
            generation_and_table,
            row: 0,
        };
        for (table, entities) in tables.iter().enumerate() {
            for (row, &entity) in entities.iter().enumerate() {
                fill(entity.index(), Slot::new(entity, table, row))?;
            }
        }
        free.iter()
            .try_for_each(|entity| fill(entity.index(), vacant(entity.generation())))?;
        retired
            .iter()
            .try_for_each(|&index| fill(index as usize, vacant(RETIRED)))?;
        Some(Self {
            // A slot that is named twice leaves another empty.
            slots: slots.into_iter().collect::<Option<_>>()?,
            free: free.iter().map(|entity| entity.index() as u32).collect(),
        })
    }
}
