//! Inserting and removing components.
//!
//! Each change first makes the structure whole again, and only then runs a user's `Drop`.

use super::moving::SMALL_BYTES;
use super::shortcuts::{OptionalOf, TableOf};
use super::{Bundle, Column, Moving, Storage, Table, moving, stale};
use crate::base::{HeldPanic, RawEntity};
use crate::declare::{Archetype, Component, Entity, EntityError, evidence};

impl Storage {
    #[inline(always)]
    pub(super) fn position_of<A: Archetype + ?Sized>(
        &self,
        entity: Entity<A>,
    ) -> Result<(usize, usize), EntityError> {
        let tables: &[Table] = &self.tables;
        match self.slots.locate(entity.raw) {
            Some((table, row)) if table < tables.len() && tables[table].is::<A>() => {
                Ok((table, row))
            }
            _ => Err(stale(entity.raw)),
        }
    }

    /// As `position_of`, with the table itself first, and by a shortcut if there is one.
    #[inline(always)]
    pub(super) fn find_row<A: Archetype + ?Sized>(
        &mut self,
        entity: Entity<A>,
    ) -> Option<(*const Table, usize, usize)> {
        if let Some((table, position, row)) = self.shortcut::<TableOf<A>>(entity.raw) {
            return Some((table, position, row));
        }
        std::hint::cold_path();
        let (position, row) = self.slots.locate(entity.raw)?;
        let table = self.tables.get(position)?;
        // SAFETY: the storage keeps its tables for life.
        let table = unsafe { self.shortcuts.remember::<TableOf<A>>(position, table) }?;
        Some((table, position, row))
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

    /// As `insert`, for a caller that has no use for the old value.
    #[inline(always)]
    pub(crate) fn overwrite<A: Archetype + ?Sized, T: Component>(
        &mut self,
        entity: Entity<A>,
        value: Moving<'_, T>,
    ) -> Result<(), EntityError> {
        if const { !std::mem::needs_drop::<T>() && !T::__SPARSE && !<T as Bundle>::__HAS_INDEXED }
            && const { !seems_required::<A, T>() }
            && let Some((column, _, row)) = self.shortcut::<OptionalOf<A, T>>(entity.raw)
        {
            // SAFETY: the storage is borrowed exclusively, the column is an independent optional of
            // `T`, and the row is live. An old value needs no drop.
            unsafe {
                column.occupy_if_vacant(row);
                value.move_to(column.values::<T>().at(row));
                if T::__TRACKED {
                    column.set_stamps(row, self.now, self.now);
                }
            }
            return Ok(());
        }
        self.insert(entity, value).map(drop)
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
        if const { seems_required::<A, T>() } {
            if let Ok((table, row)) = self.position_of(entity)
                && let column = self.tables[table].column::<T>()
                && column.is_required()
            {
                // SAFETY: the storage is borrowed exclusively, and each row has a `T`.
                return Ok(Some(unsafe { replace(column, row, value, self.now) }));
            }
        } else if let Some((column, _, row)) = self.shortcut::<OptionalOf<A, T>>(entity.raw) {
            // SAFETY: the storage is borrowed exclusively, the column is an independent optional of
            // `T`, and the row is live.
            unsafe {
                if column.has_bit(row) {
                    std::hint::cold_path();
                    return Ok(Some(replace(column, row, value, self.now)));
                }
                column.put(row, value, self.now);
            }
            return Ok(None);
        }
        std::hint::cold_path();
        if const { size_of::<T>() <= SMALL_BYTES } {
            // The call needs the value in memory. With a copy, the short way does not.
            let place = value.release().cast_mut();
            // SAFETY: the value is ours, and so is its place, which then takes any old value.
            unsafe {
                let copy = place.read();
                moving!(copy);
                let old = self.insert_in_full(entity, copy)?;
                return Ok(old.map(|old| {
                    old.move_to(place);
                    Moving::new(place)
                }));
            }
        }
        self.insert_in_full(entity, value)
    }

    #[inline(never)]
    fn insert_in_full<'v, A: Archetype + ?Sized, T: Component>(
        &mut self,
        entity: Entity<A>,
        value: Moving<'v, T>,
    ) -> Result<Option<Moving<'v, T>>, EntityError> {
        let Some((table, position, mut row)) = self.find_row(entity) else {
            return Err(stale(entity.raw));
        };
        // SAFETY: the storage is borrowed exclusively, and keeps its tables for life. The row is live.
        unsafe {
            let (table, column) = (&*table, (*table).column::<T>());
            if column.is_independent() {
                self.shortcuts.remember::<OptionalOf<A, T>>(position, table);
            } else if !column.is_declared() {
                return Err(undeclared::<T>(table));
            }
            if column.is_required() || column.has_bit(row) {
                return Ok(Some(replace(column, row, value, self.now)));
            }
            if column.is_packed() {
                row = table.move_to_run_of(column, row, &mut self.slots);
            }
            column.put(row, value, self.now);
            if column.is_state()
                && let Some(old) = column.forget_other_state(row)
            {
                self.discard_state(entity.raw, old, row);
            }
        }
        Ok(None)
    }

    /// Takes away a state that another has displaced.
    ///
    /// # Safety
    ///
    /// The column must be of the entity's table, and have a value in its row.
    unsafe fn discard_state(&mut self, entity: RawEntity, column: *const Column, row: usize) {
        let mut panic = HeldPanic::default();
        // SAFETY: the storage is borrowed exclusively, and the caller's promise.
        unsafe {
            let column = &*column;
            column.discard(row, entity, &mut self.logs, &mut panic);
            if column.is_indexed() {
                self.indexes.unlink(column.component_index(), entity);
            }
        }
        self.settle(panic);
    }

    #[inline(always)]
    pub(crate) fn remove<A: Archetype + ?Sized, T: Component>(
        &mut self,
        entity: Entity<A>,
    ) -> Result<Option<Moving<'_, T>>, EntityError> {
        let (column, row) =
            if let Some((column, _, row)) = self.shortcut::<OptionalOf<A, T>>(entity.raw) {
                (column, row)
            } else {
                std::hint::cold_path();
                self.prepare_removal::<A, T>(entity)?
            };
        // SAFETY: the storage is borrowed exclusively, the column is `T`'s and optional, and the
        // row is live. Once taken, the value is ours, and the borrow keeps the column as it is.
        let value = unsafe {
            if !column.has_bit(row) {
                std::hint::cold_path();
                return Ok(None);
            }
            Moving::new(column.take::<T>(row))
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

    /// The column and row to take `T` from, which the caller must do at once: in a packed table the
    /// row has already moved.
    #[inline(never)]
    fn prepare_removal<A: Archetype + ?Sized, T: Component>(
        &mut self,
        entity: Entity<A>,
    ) -> Result<(&Column, usize), EntityError> {
        let Some((table, position, mut row)) = self.find_row(entity) else {
            return Err(stale(entity.raw));
        };
        // SAFETY: the storage is borrowed exclusively, and keeps its tables for life. The row is live.
        unsafe {
            let (table, column) = (&*table, (*table).column::<T>());
            if column.is_independent() {
                self.shortcuts.remember::<OptionalOf<A, T>>(position, table);
            } else if column.is_packed() && !column.is_state() {
                row = table.move_to_last_run(row, &mut self.slots);
            } else {
                return Err(not_removable::<T>(table));
            }
            Ok((column, row))
        }
    }
}

/// Descriptors cannot tell the instantiations of a generic type apart, so a table must confirm it.
const fn seems_required<A: Archetype + ?Sized, T: Component>() -> bool {
    matches!(A::__DESC, Some(archetype) if archetype.flat.requires(T::__TYPE.key))
}

/// Gives a row a new value, and returns its old one.
///
/// # Safety
///
/// The column must be of `T`, be held exclusively, and have a value in that row.
#[inline(always)]
unsafe fn replace<'v, T: Component>(
    column: &Column,
    row: usize,
    value: Moving<'v, T>,
    now: u64,
) -> Moving<'v, T> {
    // SAFETY: the caller's promise.
    unsafe {
        if T::__TRACKED {
            column.set_stamps(row, now, now);
        }
        value.replace(&mut *column.values::<T>().at(row))
    }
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
