//! The terms that borrow a component: `&T`, `&mut T` and `Mut<T>`.

use std::ptr;

use contracts_model::rules::TermKind;

use super::data::{QueryData, ReadOnly};
use super::fetch::{Fetch, TableAccess};
use super::mutable::{Mark, Mut};
use super::option::Borrow;
use super::run::{RunRow, WrittenSlices};
use super::span::Span;
use super::stage::{LateMark, Room, Staged};
use super::starts::Starts;
use crate::declare::{Component, Demand, Terms};
use crate::storage::{ChangeMark, ChangeWindow, Coverage, Presence, Table, Values};

/// One component's column in one table. Each term uses the parts that it needs, and the optimiser
/// drops the rest.
pub struct ColumnPointers<T> {
    pub(crate) values: Values<T>,
    pub(super) presence: Presence,
    pub(super) changed: *mut u64,
    pub(super) last_change: *const ChangeMark,
    pub(super) window: ChangeWindow,
}

impl<T> Clone for ColumnPointers<T> {
    #[inline(always)]
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for ColumnPointers<T> {}

impl<T: Component> ColumnPointers<T> {
    /// For what [`Table::simple_values`] gives.
    #[inline(always)]
    fn simple(values: Values<T>, access: TableAccess<'_>) -> Self {
        Self {
            values,
            presence: Presence::ALL,
            changed: ptr::null_mut(),
            last_change: ptr::null(),
            window: *access.window,
        }
    }

    #[inline]
    fn of(access: TableAccess<'_>) -> Self {
        let column = access.table.column::<T>();
        Self {
            values: column.values(),
            presence: access.presence(column),
            changed: column.changed(),
            last_change: column.last_change(),
            window: *access.window,
        }
    }
}

macro_rules! select_component {
    ($($term:ty => $kind:ident, $optional_kind:ident;)*) => {$(
        // SAFETY: it matches the rows that have the component.
        unsafe impl<A: ?Sized, T: Component> Fetch<A> for $term {
            const TERMS: Terms = Terms::One(TermKind::$kind, T::__DESC);
            type Demands = Demand<A, T>;
            type Columns = ColumnPointers<T>;

            #[inline]
            fn open(access: TableAccess<'_>) -> ColumnPointers<T> {
                match access.table.simple_values() {
                    Some(values) => ColumnPointers::simple(values, access),
                    None => ColumnPointers::of(access),
                }
            }

            #[inline(always)]
            fn open_dense(access: TableAccess<'_>, starts: &mut Starts) -> Option<Self::Columns> {
                if T::__TRACKED || T::__SPARSE {
                    let column = ColumnPointers::of(access);
                    return some_if!(matches!(column.presence.coverage, Coverage::All), column);
                }
                Some(ColumnPointers::simple(some!(starts.next(access.table)), access))
            }

            #[inline(always)]
            fn coverage(column: &ColumnPointers<T>) -> Coverage {
                column.presence.coverage
            }

            #[inline]
            fn span(table: &Table) -> Span {
                Span::with(table, table.column::<T>())
            }

            #[inline]
            unsafe fn present(column: &ColumnPointers<T>, word: usize) -> u64 {
                // SAFETY: the caller's promise is the same.
                unsafe { column.presence.word(word) }
            }
        }

        impl<T: Component> Borrow for $term {
            type Component = T;
            const OPTIONAL_KIND: TermKind = TermKind::$optional_kind;
        }
    )*};
}

select_component! {
    &T => Read, OptionalRead;
    &mut T => Write, OptionalWrite;
    Mut<'_, T> => Write, OptionalWrite;
}

// SAFETY: it reads the one component.
unsafe impl<A: ?Sized, T: Component> QueryData<A> for &T {
    type Item<'w> = &'w T;
    type ReadItem<'w: 'q, 'q> = &'w T;
    type Stage = Room;
    const EMPTY_STAGE: Room = Room::EMPTY;

    #[inline(always)]
    unsafe fn fetch<'w>(column: &ColumnPointers<T>, row: usize) -> &'w T {
        // SAFETY: the row has the component, and nothing writes it.
        unsafe { &*column.values.at(row) }
    }

    #[inline(always)]
    unsafe fn read<'w: 'q, 'q>(column: &ColumnPointers<T>, row: usize) -> Self::ReadItem<'w, 'q> {
        // SAFETY: as for `fetch`.
        unsafe { &*column.values.at(row) }
    }

    #[inline(always)]
    unsafe fn copy_reads(item: &mut &T, room: &mut Room) {
        // A type that is `Copy` has no cell, so its copy cannot come to differ from the row.
        if const { T::__COPY && Room::suits::<T>() } {
            // SAFETY: the room suits it, and the caller keeps it for the item.
            *item = unsafe { room.copy_of(*item) };
        }
    }
}

// SAFETY: it is a shared reference.
unsafe impl<T> ReadOnly for &T {}

// SAFETY: it writes the one component, and its stamp.
unsafe impl<A: ?Sized, T: Component> QueryData<A> for &mut T {
    type Item<'w> = &'w mut T;
    type ReadItem<'w: 'q, 'q> = &'q T;
    type Stage = Staged<T>;
    const EMPTY_STAGE: Staged<T> = Staged::EMPTY;

    #[inline]
    fn exchange_writes(column: &mut ColumnPointers<T>, written: &mut WrittenSlices) {
        if !T::__SPARSE {
            written.exchange(&mut column.values.start);
        }
        if T::__TRACKED {
            written.exchange(&mut column.changed);
        }
    }

    #[inline(always)]
    unsafe fn prepare_writes(column: &ColumnPointers<T>) {
        if T::__TRACKED && !matches!(column.presence.coverage, Coverage::None) {
            // SAFETY: the column outlives the query.
            unsafe { &*column.last_change }.raise(column.window.latest());
        }
    }

    #[inline(always)]
    unsafe fn fetch<'w>(column: &ColumnPointers<T>, row: usize) -> &'w mut T {
        // SAFETY: the row has the component, and it and its stamp are the caller's alone.
        unsafe {
            if T::__TRACKED {
                column.window.stamp(&mut *column.changed.add(row));
            }
            &mut *column.values.at(row)
        }
    }

    #[inline(always)]
    unsafe fn read<'w: 'q, 'q>(column: &ColumnPointers<T>, row: usize) -> Self::ReadItem<'w, 'q> {
        // SAFETY: the row has the component, and nothing writes it for `'q`.
        unsafe { &*column.values.at(row) }
    }

    #[inline(always)]
    unsafe fn fetch_staged<'s>(
        column: &ColumnPointers<T>,
        at: RunRow,
        stage: &'s mut Staged<T>,
    ) -> &'s mut T {
        // SAFETY: the caller's promise is the same.
        unsafe { stage.take(<Self as QueryData<A>>::fetch(column, at.row)) }
    }

    #[inline(always)]
    unsafe fn fetch_again<'s>(
        column: &ColumnPointers<T>,
        row: usize,
        stage: &'s mut Staged<T>,
    ) -> &'s mut T {
        // SAFETY: `fetch_staged` has stamped the row, and taken this value.
        unsafe { stage.again(column.values.at(row)) }
    }

    #[inline(always)]
    fn put_back(stage: &mut Staged<T>) {
        stage.put_back();
    }
}

impl<T: Component> ColumnPointers<T> {
    /// The row must have the component, and its stamp must be the caller's alone for `'w`.
    #[inline(always)]
    unsafe fn lend<'w>(&self, row: usize, value: &'w mut T, late: &'w mut LateMark) -> Mut<'w, T> {
        if !T::__TRACKED {
            return Mut::new(value, None, self.window);
        }
        (late.mark, late.stamp) = (self.last_change, self.window.latest());
        // SAFETY: the caller's promise.
        let stamp = unsafe { &mut *self.changed.add(row) };
        Mut::new(
            value,
            Some((stamp, Mark::Later(&mut late.is_due))),
            self.window,
        )
    }
}

// SAFETY: it writes the one component, and its stamp.
unsafe impl<A: ?Sized, T: Component> QueryData<A> for Mut<'_, T> {
    type Item<'w> = Mut<'w, T>;
    type ReadItem<'w: 'q, 'q> = &'q T;
    type Stage = (Staged<T>, LateMark);
    const EMPTY_STAGE: Self::Stage = (Staged::EMPTY, LateMark::EMPTY);

    #[inline]
    fn exchange_writes(column: &mut ColumnPointers<T>, written: &mut WrittenSlices) {
        <&mut T as QueryData<A>>::exchange_writes(column, written);
    }

    #[inline(always)]
    unsafe fn fetch<'w>(column: &ColumnPointers<T>, row: usize) -> Self::Item<'w> {
        // SAFETY: the row has the component, and it and its stamp are the caller's alone.
        unsafe {
            let stamp = match T::__TRACKED {
                true => Some((
                    &mut *column.changed.add(row),
                    Mark::Now(&*column.last_change),
                )),
                false => None,
            };
            Mut::new(&mut *column.values.at(row), stamp, column.window)
        }
    }

    #[inline(always)]
    unsafe fn read<'w: 'q, 'q>(column: &ColumnPointers<T>, row: usize) -> Self::ReadItem<'w, 'q> {
        // SAFETY: the row has the component, and nothing writes it for `'q`.
        unsafe { &*column.values.at(row) }
    }

    #[inline(always)]
    unsafe fn fetch_staged<'s>(
        column: &ColumnPointers<T>,
        RunRow { row, .. }: RunRow,
        (stage, late): &'s mut Self::Stage,
    ) -> Self::Item<'s> {
        // SAFETY: the row has the component, and it and its stamp are the caller's alone.
        unsafe { column.lend(row, stage.take(column.values.at(row)), late) }
    }

    #[inline(always)]
    unsafe fn fetch_again<'s>(
        column: &ColumnPointers<T>,
        row: usize,
        (stage, late): &'s mut Self::Stage,
    ) -> Self::Item<'s> {
        // SAFETY: as for `fetch_staged`, which has taken this value.
        unsafe { column.lend(row, stage.again(column.values.at(row)), late) }
    }

    #[inline(always)]
    fn put_back((stage, _): &mut Self::Stage) {
        stage.put_back();
    }
}
