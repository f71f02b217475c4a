//! Removing rows. The table's last row takes the place of one that goes, and only then does a user's
//! `Drop` run.

use super::{Storage, stale};
use crate::base::{HeldPanic, RawEntity};
use crate::declare::{Archetype, Entity, EntityError};

/// A value that no row owns any more.
pub(super) struct PendingDrop {
    pub value: *mut u8,
    pub drop: unsafe fn(*mut u8),
}

/// What becomes of a value whose row is removed.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Fate {
    Moved,
    Replaced,
    Lost,
}

impl Storage {
    #[inline]
    pub(crate) fn despawn<A: Archetype + ?Sized>(
        &mut self,
        entity: Entity<A>,
    ) -> Result<(), EntityError> {
        let Some((rows, table, row)) = self.find_row(entity) else {
            return Err(stale(entity.raw));
        };
        self.slots.release(entity.raw);
        // SAFETY: the storage is borrowed exclusively, and the entity is in that row.
        unsafe {
            let rows = &*rows;
            if rows.is_plain() {
                let last = rows.len() - 1;
                rows.swap_remove_entity(row, last, &mut self.slots);
                rows.copy_plain_row(last, row);
            } else {
                self.lose_row(entity.raw, table, row);
            }
        }
        Ok(())
    }

    /// Despawns each table's last row until it has none, so that rows need not move, and it does
    /// not matter which of them a cascade takes first. A panic waits until all are gone.
    pub(crate) fn despawn_all<A: Archetype + ?Sized>(&mut self) {
        let mut panic = HeldPanic::default();
        for at in 0..self.tables_under::<A>().len() {
            let table = self.tables_under::<A>()[at] as usize;
            while let Some(&last) = self.tables[table].entities().last() {
                let despawned = panic.run(|| self.despawn(<Entity>::new(last)));
                debug_assert!(!matches!(despawned, Some(Err(_))), "a row's entity is live");
            }
        }
        panic.resume();
    }

    unsafe fn lose_row(&mut self, entity: RawEntity, table: usize, row: usize) {
        // SAFETY: the caller passes a live row, none of whose values was moved.
        unsafe {
            if self.tables[table].is_watched() {
                self.depart(entity, (table, row), None);
            } else {
                self.remove_row(entity, table, row, |_, _| Fate::Lost);
                self.drop_pending();
            }
        }
    }

    /// `fate` must say `Moved` for exactly the values that now belong to another row. The caller must
    /// drop the pending values before the table changes again.
    #[inline(always)]
    pub(super) unsafe fn remove_row(
        &mut self,
        entity: RawEntity,
        table: usize,
        row: usize,
        fate: impl Fn(&[Fate], usize) -> Fate,
    ) {
        let table = &self.tables[table];
        let last = table.len() - 1;
        // SAFETY: the storage is borrowed exclusively, and both rows are in the table.
        unsafe {
            if table.tracks_changes() {
                for (position, column) in table.other_columns() {
                    if column.presence().has(row) && fate(&self.fates, position) == Fate::Lost {
                        self.logs.removed(column.component_index(), entity);
                    }
                }
            }
            table.swap_remove_entity(row, last, &mut self.slots);
            table.copy_plain_row(last, row);
            for (position, column) in table.other_columns() {
                if let Some(pending) = column.swap_remove(row, last)
                    && fate(&self.fates, position) != Fate::Moved
                {
                    self.pending_drops.push(pending);
                }
            }
        }
    }

    #[inline(always)]
    pub(super) fn drop_pending(&mut self) {
        if !self.pending_drops.is_empty() {
            let mut panic = HeldPanic::default();
            self.drop_pending_holding(&mut panic);
            panic.resume();
        }
    }

    pub(super) fn drop_pending_holding(&mut self, panic: &mut HeldPanic) {
        for PendingDrop { value, drop } in self.pending_drops.drain(..) {
            // SAFETY: no row owns the value, and its column has not changed since it left.
            panic.run(|| unsafe { drop(value) });
        }
    }
}
