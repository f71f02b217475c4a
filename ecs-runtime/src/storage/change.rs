//! Inserting and removing components, and removing rows.
//!
//! Each change first makes the structure whole again, and only then runs a user's `Drop`.

use super::{Bundle, Moving, Storage, Table, stale};
use crate::base::{HeldPanic, RawEntity};
use crate::declare::{Archetype, Component, Entity, EntityError, evidence};

/// A value that no row owns any more.
pub(super) struct PendingDrop {
    pub value: *mut u8,
    pub drop: unsafe fn(*mut u8),
}

impl Storage {
    #[inline(always)]
    pub(super) fn position_of<A: Archetype + ?Sized>(
        &self,
        entity: Entity<A>,
    ) -> Result<(usize, usize), EntityError> {
        let is_live =
            |&(table, _): &(usize, usize)| self.tables.get(table).is_some_and(Table::is::<A>);
        let position = self.slots.locate(entity.raw).filter(is_live);
        position.ok_or_else(|| stale(entity.raw))
    }

    /// Gives the old value, if there was one.
    #[inline(always)]
    pub(crate) fn insert<'v, A: Archetype + ?Sized, T: Component>(
        &mut self,
        entity: Entity<A>,
        value: Moving<'v, T>,
    ) -> Result<Option<Moving<'v, T>>, EntityError> {
        evidence::leave!(attached::<A, T>);
        if const { <T as Bundle>::__HAS_INDEXED } {
            return self.insert_indexed(entity, value);
        }
        self.insert_value(entity, value)
    }

    fn insert_indexed<'v, A: Archetype + ?Sized, T: Component>(
        &mut self,
        entity: Entity<A>,
        value: Moving<'v, T>,
    ) -> Result<Option<Moving<'v, T>>, EntityError> {
        let (table, _) = self.position_of(entity)?;
        if !self.tables[table].column::<T>().is_declared() {
            return Err(undeclared::<T>(&self.tables[table]));
        }
        self.prepare_keys(&*value, Some((entity.raw, table)))?;
        self.indexes.link_prepared(entity.raw);
        let old = self.insert_value(entity, value);
        self.indexes.sweep_holding(old)
    }

    #[inline(always)]
    fn insert_value<'v, A: Archetype + ?Sized, T: Component>(
        &mut self,
        entity: Entity<A>,
        value: Moving<'v, T>,
    ) -> Result<Option<Moving<'v, T>>, EntityError> {
        let (position, row) = self.position_of(entity)?;
        let table = &self.tables[position];
        let column = table.column::<T>();
        // SAFETY: the storage is borrowed exclusively, the column is `T`'s and the row is live.
        unsafe {
            if column.is_independent() && !column.has_bit(row) {
                column.occupy(row, T::__SPARSE);
                value.move_to(column.values::<T>().at(row));
                if T::__TRACKED {
                    column.set_stamps(row, self.now, self.now);
                }
                return Ok(None);
            }
            if !column.is_declared() {
                return Err(undeclared::<T>(table));
            }
            if !column.presence().has(row) {
                let value = value.release().cast();
                self.attach(entity.raw, (position, row), T::__index().get(), value);
                return Ok(None);
            }
            if T::__TRACKED {
                column.set_stamps(row, self.now, self.now);
            }
            Ok(Some(value.replace(&mut *column.values::<T>().at(row))))
        }
    }

    /// Gives an entity a state or a packed optional that it lacks. It drops the state that this
    /// displaces.
    ///
    /// # Safety
    ///
    /// The row must be the entity's, the component an optional of its table, and `value` one that the
    /// caller gives up.
    unsafe fn attach(
        &mut self,
        entity: RawEntity,
        (table, mut row): (usize, usize),
        component_index: usize,
        value: *const u8,
    ) {
        let table = &self.tables[table];
        let column = table.column_at(component_index);
        let mut panic = HeldPanic::default();
        // SAFETY: the storage is borrowed exclusively, and the row is live.
        unsafe {
            if column.is_packed() {
                let run = table.run_with(|other| std::ptr::eq(other, column));
                row = table.move_to_run(row, run, &mut self.slots);
            }
            column.put(row, value, self.now);
            let Some(old) = column.other_states().find(|old| old.has_bit(row)) else {
                return;
            };
            old.discard(row, entity, &mut self.logs, &mut panic);
            if !old.is_indexed() {
                return panic.resume();
            }
            self.indexes.unlink(old.component_index(), entity);
        }
        self.settle(panic);
    }

    #[inline(always)]
    pub(crate) fn remove<A: Archetype + ?Sized, T: Component>(
        &mut self,
        entity: Entity<A>,
    ) -> Result<Option<Moving<'_, T>>, EntityError> {
        let (table, mut row) = self.position_of(entity)?;
        let table = &self.tables[table];
        let column = table.column::<T>();
        // SAFETY: the storage is borrowed exclusively, the column is `T`'s and optional, and the
        // row is live. Once vacated, the value is ours, and the borrow keeps the column as it is.
        let value = unsafe {
            if !column.is_independent() {
                std::hint::cold_path();
                if !column.is_packed() || column.is_state() {
                    return Err(not_removable::<T>(table));
                }
                row = table.move_to_last_run(row, &mut self.slots);
            }
            if !column.has_bit(row) {
                return Ok(None);
            }
            Moving::new(column.vacate(row, T::__SPARSE).cast::<T>())
        };
        if T::__TRACKED {
            self.logs.removed(T::__index().get(), entity.raw);
        }
        if const { <T as Bundle>::__HAS_INDEXED } {
            self.indexes.unlink(T::__index().get(), entity.raw);
            return Ok(Some(self.indexes.sweep_holding(value)));
        }
        Ok(Some(value))
    }

    #[inline]
    pub(crate) fn despawn<A: Archetype + ?Sized>(
        &mut self,
        entity: Entity<A>,
    ) -> Result<(), EntityError> {
        let (table, row) = self.position_of(entity)?;
        self.slots.release(entity.raw);
        // SAFETY: the storage is borrowed exclusively, and the entity is in that row.
        unsafe {
            let rows = self.tables.get_unchecked(table);
            if rows.is_plain() {
                let last = rows.len() - 1;
                rows.copy_row(last, row);
                rows.swap_remove_entity(row, last, &mut self.slots);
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
            }
        }
    }

    /// `fate` must say `Moved` for exactly the values that now belong to another row.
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
                for (position, column) in table.columns().iter().enumerate() {
                    if column.presence().has(row) && fate(&self.fates, position) == Fate::Lost {
                        self.logs.removed(column.component_index(), entity);
                    }
                }
            }
            for (position, column) in table.columns().iter().enumerate() {
                if let Some(pending) = column.swap_remove(row, last)
                    && fate(&self.fates, position) != Fate::Moved
                {
                    self.pending_drops.push(pending);
                }
            }
            table.swap_remove_entity(row, last, &mut self.slots);
        }
        if !self.pending_drops.is_empty() {
            self.drop_pending();
        }
    }

    fn drop_pending(&mut self) {
        let mut panic = HeldPanic::default();
        for PendingDrop { value, drop } in self.pending_drops.drain(..) {
            // SAFETY: no row owns the value, and its column has not changed since it left.
            panic.run(|| unsafe { drop(value) });
        }
        panic.resume();
    }
}

/// What becomes of a value whose row is removed.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Fate {
    Moved,
    Replaced,
    Lost,
}

#[cold]
fn not_removable<T: Component>(table: &Table) -> EntityError {
    let (archetype, column) = (table.name(), table.column::<T>());
    if !column.is_declared() {
        return undeclared::<T>(table);
    }
    match column.member().one_of {
        "" => EntityError::Required {
            archetype,
            component: T::__TYPE.name,
        },
        group => EntityError::NoState { archetype, group },
    }
}

#[cold]
fn undeclared<T: Component>(table: &Table) -> EntityError {
    EntityError::Undeclared {
        archetype: table.name(),
        component: T::__TYPE.name,
    }
}
