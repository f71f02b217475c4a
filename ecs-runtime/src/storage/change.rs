//! Changing and removing rows.
//!
//! Each change first makes the structure whole again, and only then runs a user's `Drop`.

use super::bundle::assert_distinct;
use super::spawn::TableMut;
use super::{Bundle, Column, Moving, Storage, Table, stale};
use crate::base::{Channel, HeldPanic, RawEntity};
use crate::declare::{Archetype, Component, Entity, EntityError, Fits, evidence};

/// A value that no row owns any more.
pub(super) struct PendingDrop {
    pub value: *mut u8,
    pub drop: unsafe fn(*mut u8),
}

impl Storage {
    #[inline(always)]
    fn position_of<A: Archetype + ?Sized>(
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
        let (table, row) = self.locate(entity).ok_or_else(|| stale(entity.raw))?;
        let column = table.column::<T>();
        if !column.is_declared() {
            return Err(undeclared::<T>(table));
        }
        // SAFETY: the storage is borrowed exclusively, the column is `T`'s and the row is live.
        unsafe {
            if T::__TRACKED {
                column.set_stamps(row, self.now, self.now);
            }
            if !column.is_optional() || column.presence().has(row) {
                std::hint::cold_path();
                return Ok(Some(value.replace(&mut *column.values::<T>().at(row))));
            }
            column.occupy(row, T::__SPARSE);
            value.move_to(column.values::<T>().at(row));
        }
        Ok(None)
    }

    #[inline(always)]
    pub(crate) fn remove<A: Archetype + ?Sized, T: Component>(
        &mut self,
        entity: Entity<A>,
    ) -> Result<Option<Moving<'_, T>>, EntityError> {
        let (table, row) = self.locate(entity).ok_or_else(|| stale(entity.raw))?;
        let column = table.column::<T>();
        if !column.is_optional() {
            return Err(not_optional::<T>(table));
        }
        // SAFETY: the storage is borrowed exclusively, the column is `T`'s and optional, and the
        // row is live. Once vacated, the value is ours, and the borrow keeps the column as it is.
        let value = unsafe {
            if !column.presence().has(row) {
                return Ok(None);
            }
            Moving::new(column.vacate(row, T::__SPARSE).cast::<T>())
        };
        if T::__TRACKED {
            log_removal(&mut self.removals, T::__index().get(), entity.raw);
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

    unsafe fn lose_row(&mut self, entity: RawEntity, table: usize, row: usize) {
        // SAFETY: the caller passes a live row, none of whose values was moved.
        unsafe { self.remove_row(entity, table, row, |_, _| Fate::Lost) };
    }

    /// `fate` must say `Moved` for exactly the values that now belong to another row.
    #[inline(always)]
    unsafe fn remove_row(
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
                        log_removal(&mut self.removals, column.component_index(), entity);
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

impl<A: Archetype + ?Sized> TableMut<'_, A> {
    /// Moves an entity into this table.
    pub fn convert<From: Archetype + ?Sized, B: Bundle + Fits<A>>(
        &mut self,
        entity: Entity<From>,
        bundle: Moving<'_, B>,
    ) -> Result<(), EntityError> {
        if cfg!(debug_assertions) {
            evidence::leave!(converted::<From, A>);
            B::leave_evidence::<A>();
        }
        assert_distinct::<B>();
        let storage = &mut *self.storage;
        let (from, old_row) = storage.position_of(entity)?;
        let (source, target) = (&storage.tables[from], &storage.tables[self.position]);
        storage.fates.clear();
        storage.fates.extend(source.columns().iter().map(
            |column| match column.component_index() {
                index if !target.column_at(index).is_declared() => Fate::Lost,
                index if bundle.gives(index) => Fate::Replaced,
                _ => Fate::Moved,
            },
        ));
        // SAFETY: the old row is live.
        let carried = |column: &Column| unsafe {
            let old = source.column_at(column.component_index());
            old.presence().has(old_row).then_some(old)
        };
        let not_given =
            || (target.columns().iter()).filter(|column| !bundle.gives(column.component_index()));
        if let Some(missing) =
            not_given().find(|&column| column.is_required() && carried(column).is_none())
        {
            return Err(EntityError::Incomplete {
                archetype: target.name(),
                component: missing.name(),
            });
        }
        let row = target.len();
        // SAFETY: the storage is borrowed exclusively. Each required column of the new row is
        // either carried or given, and `fate` says which values of the old row were carried.
        unsafe {
            target.reserve(1);
            let given = B::target(target);
            for column in not_given() {
                if let Some(old) = carried(column) {
                    column.adopt(row, old, old_row);
                }
            }
            bundle.into_row(given, row, storage.now);
            target.push(row, entity.raw);
            storage.slots.place(entity.raw, self.position, row);
            storage.remove_row(entity.raw, from, old_row, |fates, column| fates[column]);
        }
        Ok(())
    }
}

#[inline]
fn log_removal(logs: &mut [Option<Channel<Entity>>], component_index: usize, entity: RawEntity) {
    if let Some(Some(log)) = logs.get_mut(component_index) {
        log.write(Entity::new(entity));
    }
}

#[cold]
fn not_optional<T: Component>(table: &Table) -> EntityError {
    if !table.column::<T>().is_required() {
        return undeclared::<T>(table);
    }
    EntityError::Required {
        archetype: table.name(),
        component: T::__TYPE.name,
    }
}

#[cold]
fn undeclared<T: Component>(table: &Table) -> EntityError {
    EntityError::Undeclared {
        archetype: table.name(),
        component: T::__TYPE.name,
    }
}
