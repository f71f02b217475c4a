//! What follows a change to a watched table: one that has an indexed or a packed component, can be
//! the target of a relation, or is read by `Entered` or `Left`. Changes to other tables never come
//! here.
//!
//! A relation can dangle while one of these functions runs. Each `Drop` that they call is kept from
//! unwinding until none does, and cannot reach the world to see it.

use super::despawn::Fate;
use super::index::Orphan;
use super::{Bundle, Storage};
use crate::base::{HeldPanic, RawEntity};
use crate::declare::{Entity, EntityError};

impl Storage {
    /// The first step of giving indexed components to a new entity, or to `holder`, which will be in
    /// the table at that position. For a holder it fails if a relation is refused, and the caller
    /// then sweeps away any keys that were added.
    #[inline]
    pub(super) fn prepare_keys(
        &mut self,
        bundle: &impl Bundle,
        holder: Option<(RawEntity, usize)>,
    ) -> Result<(), EntityError> {
        let Self {
            indexes,
            tables,
            slots,
            ..
        } = self;
        let holder = holder.map(|(entity, position)| (entity, &tables[position]));
        indexes.forget_prepared();
        bundle.__each_indexed(&mut |value| indexes.prepare(value, holder, (tables, slots)));
        holder.map_or(Ok(()), |_| indexes.check_prepared())
    }

    /// Follows the spawn of an entity in the last row of the table at `position`.
    #[inline]
    pub(super) fn arrive(&mut self, entity: RawEntity, position: usize, has_prepared_keys: bool) {
        let table = &self.tables[position];
        if table.is_packed() {
            // SAFETY: the storage is borrowed exclusively, and only that row is new.
            unsafe { table.sort_last_row(&mut self.slots) };
        }
        self.logs.moved(&[entity], None, Some(table));
        if has_prepared_keys {
            self.indexes.link_prepared(entity);
            self.settle(HeldPanic::default());
        }
    }

    /// Removes the row of an entity that is despawned, or now has a row in the table `to`. Then
    /// applies what that means for the relations that lead to it.
    ///
    /// # Safety
    ///
    /// The row must be the entity's. With `to`, `self.fates` must say which of its values have moved,
    /// and in a packed table the last row must belong in its place.
    pub(super) unsafe fn depart(
        &mut self,
        entity: RawEntity,
        from: (usize, usize),
        to: Option<usize>,
    ) {
        let mut panic = HeldPanic::default();
        // SAFETY: the caller's promise is the same.
        unsafe { self.remove_watched_row(entity, from, to, &mut panic) };
        self.settle(panic);
    }

    /// # Safety
    ///
    /// As for `depart`.
    #[inline(always)]
    unsafe fn remove_watched_row(
        &mut self,
        entity: RawEntity,
        (table, mut row): (usize, usize),
        to: Option<usize>,
        panic: &mut HeldPanic,
    ) {
        let (source, target) = (&self.tables[table], to.map(|to| &self.tables[to]));
        if to.is_none() {
            // SAFETY: the caller passes a live row.
            row = unsafe { source.move_to_last_run(row, &mut self.slots) };
        }
        let fate = |fates: &[Fate], column: usize| to.map_or(Fate::Lost, |_| fates[column]);
        let is_lost = |column| fate(&self.fates, column) == Fate::Lost;
        self.indexes
            .leave_table(entity, table, target, is_lost, &self.slots);
        self.logs.moved(&[entity], Some(source), target);
        // SAFETY: the caller's promise is the same.
        unsafe { self.remove_row(entity, table, row, fate) };
        if !self.pending_drops.is_empty() {
            self.drop_pending_holding(panic);
        }
    }

    /// Deals with each orphan in the order that they arose, drops unused keys, and then resumes the
    /// first panic. An orphan that is despawned may make more, so a chain needs no recursion.
    #[inline(always)]
    pub(super) fn settle(&mut self, mut panic: HeldPanic) {
        if !self.indexes.is_settled() {
            self.settle_holding(&mut panic);
        }
        panic.resume();
    }

    fn settle_holding(&mut self, panic: &mut HeldPanic) {
        while let Some(Orphan {
            entity,
            component_index,
            cascade,
        }) = self.indexes.next_orphan()
        {
            // Another of its relations may have ended it.
            let Ok((table, mut row)) = self.position_of(<Entity>::new(entity)) else {
                continue;
            };
            let column = self.tables[table].column_at(component_index);
            // SAFETY: the storage is borrowed exclusively, and the entity is in that row.
            unsafe {
                if cascade || column.is_required() || column.is_state() {
                    self.slots.release(entity);
                    self.remove_watched_row(entity, (table, row), None, panic);
                } else if column.presence().has(row) {
                    if column.is_packed() {
                        row = self.tables[table].move_to_last_run(row, &mut self.slots);
                    }
                    column.discard(row, entity, &mut self.logs, panic);
                }
            }
        }
        self.indexes.sweep(panic);
    }
}
