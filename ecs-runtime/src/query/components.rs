//! The terms that borrow a component: `&T`, `&mut T`, `Mut<T>`, and an `Option` of each.

use std::mem::{MaybeUninit, needs_drop};
use std::ptr;

use contracts_model::rules::TermKind;

use super::data::{QueryData, ReadOnly, read_only_data};
use super::fetch::{Fetch, TableAccess};
use super::mutable::Mut;
use super::run::WrittenSlices;
use crate::declare::{Component, Demand, Terms};
use crate::storage::{ChangeMark, ChangeWindow, Coverage, Presence, Values};

/// One component's column in one table. Each term uses the parts that it needs, and the optimiser
/// drops the rest.
pub struct ColumnPointers<T> {
    pub(super) values: Values<T>,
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

macro_rules! select_component {
    ($($term:ty => $kind:ident, $optional_kind:ident;)*) => {$(
        // SAFETY: it matches the rows that have the component.
        unsafe impl<A: ?Sized, T: Component> Fetch<A> for $term {
            const TERMS: Terms = Terms::One(TermKind::$kind, T::__DESC);
            type Demands = Demand<A, T>;
            type Columns = ColumnPointers<T>;

            #[inline]
            fn open(access: TableAccess<'_>) -> ColumnPointers<T> {
                if let Some(values) = access.table.simple_values() {
                    return ColumnPointers {
                        values,
                        presence: Presence::ALL,
                        changed: ptr::null_mut(),
                        last_change: ptr::null(),
                        window: access.window,
                    };
                }
                let column = access.table.column::<T>();
                ColumnPointers {
                    values: column.values(),
                    presence: access.presence(column),
                    changed: column.changed(),
                    last_change: column.last_change(),
                    window: access.window,
                }
            }

            #[inline]
            fn coverage(column: &ColumnPointers<T>) -> Coverage {
                column.presence.coverage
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

read_only_data!(impl[A: ?Sized, T: Component] &T => for<'w> &'w T, |column, row| &*column.values.at(row));

// SAFETY: it is a shared reference.
unsafe impl<T> ReadOnly for &T {}

/// A local copy of a component, which goes back to its row when dropped, in a panic too.
///
/// A conditional store stops a loop from vectorising. A store to a local does not, and the one
/// store back is unconditional.
pub struct Staged<T> {
    home: *mut T,
    /// Bytes and not a `T`: a debug build would give a large `T` its room on the stack, unused.
    copy: MaybeUninit<StagedBytes>,
}

/// Above this size, copying a whole component costs more than vectors win.
#[repr(C, align(32))]
struct StagedBytes([u8; 32]);

impl<T> Staged<T> {
    const FITS: bool =
        size_of::<T>() <= size_of::<StagedBytes>() && align_of::<T>() <= align_of::<StagedBytes>();
}

impl<T: Component> Staged<T> {
    /// Whether a loop works on a copy of the component, and not on its row.
    const IS_USED: bool = Self::FITS && !needs_drop::<T>() && !T::__SPARSE;
}

impl<T> Drop for Staged<T> {
    #[inline(always)]
    fn drop(&mut self) {
        if const { Self::FITS } && !self.home.is_null() {
            // SAFETY: `fetch_staged` moved the value out of a row that is still this loop's alone.
            unsafe { self.home.write(self.copy.as_ptr().cast::<T>().read()) };
        }
    }
}

// SAFETY: it writes the one component, and its stamp.
unsafe impl<A: ?Sized, T: Component> QueryData<A> for &mut T {
    type Item<'w> = &'w mut T;
    type ReadItem<'w: 'q, 'q> = &'q T;
    type Stage = Staged<T>;
    const EMPTY_STAGE: Staged<T> = Staged {
        home: ptr::null_mut(),
        copy: MaybeUninit::uninit(),
    };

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
        if T::__TRACKED && column.presence.coverage != Coverage::None {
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
        row: usize,
        stage: &'s mut Staged<T>,
    ) -> &'s mut T {
        // SAFETY: the caller's promise is the same.
        let value = unsafe { <Self as QueryData<A>>::fetch(column, row) };
        if const { !Staged::<T>::IS_USED } {
            return value;
        }
        stage.home = value;
        let copy = stage.copy.as_mut_ptr().cast::<T>();
        // SAFETY: a `T` fits there. Nothing looks at the row until the stage has written it back.
        unsafe {
            copy.write(stage.home.read());
            &mut *copy
        }
    }

    #[inline(always)]
    unsafe fn fetch_again<'s>(
        column: &ColumnPointers<T>,
        row: usize,
        stage: &'s mut Staged<T>,
    ) -> &'s mut T {
        // SAFETY: `fetch_staged` has stamped the row, and left the value in this place.
        unsafe {
            if const { Staged::<T>::IS_USED } {
                &mut *stage.copy.as_mut_ptr().cast::<T>()
            } else {
                &mut *column.values.at(row)
            }
        }
    }
}

// SAFETY: it writes the one component, and its stamp.
unsafe impl<A: ?Sized, T: Component> QueryData<A> for Mut<'_, T> {
    type Item<'w> = Mut<'w, T>;
    type ReadItem<'w: 'q, 'q> = &'q T;
    type Stage = ();
    const EMPTY_STAGE: () = ();

    #[inline]
    fn exchange_writes(column: &mut ColumnPointers<T>, written: &mut WrittenSlices) {
        <&mut T as QueryData<A>>::exchange_writes(column, written);
    }

    #[inline(always)]
    unsafe fn fetch<'w>(column: &ColumnPointers<T>, row: usize) -> Self::Item<'w> {
        // SAFETY: the row has the component, and it and its stamp are the caller's alone.
        unsafe {
            let stamp = T::__TRACKED.then(|| (&mut *column.changed.add(row), &*column.last_change));
            Mut::new(&mut *column.values.at(row), stamp, column.window)
        }
    }

    #[inline(always)]
    unsafe fn read<'w: 'q, 'q>(column: &ColumnPointers<T>, row: usize) -> Self::ReadItem<'w, 'q> {
        // SAFETY: the row has the component, and nothing writes it for `'q`.
        unsafe { &*column.values.at(row) }
    }
}

/// A term that an `Option` can hold.
#[diagnostic::on_unimplemented(
    message = "`Option<{Self}>` is not a way to ask for a component",
    label = "expected a reference to a component inside the `Option`",
    note = "write `Option<&T>`, `Option<&mut T>` or `Option<Mut<T>>`"
)]
pub trait Borrow {
    type Component: Component;
    const OPTIONAL_KIND: TermKind;
}

// SAFETY: it matches every row, and fetches from those that have the component.
unsafe impl<A: ?Sized, D: Borrow> Fetch<A> for Option<D> {
    const TERMS: Terms = Terms::One(D::OPTIONAL_KIND, D::Component::__DESC);
    type Demands = ();
    type Columns = ColumnPointers<D::Component>;

    #[inline]
    fn open(access: TableAccess<'_>) -> Self::Columns {
        <&D::Component as Fetch<A>>::open(access)
    }
}

// SAFETY: it fetches what `D` does, from the rows that `D` would select.
unsafe impl<A: ?Sized, D> QueryData<A> for Option<D>
where
    D: Borrow + QueryData<A, Columns = ColumnPointers<<D as Borrow>::Component>>,
{
    type Item<'w> = Option<D::Item<'w>>;
    type ReadItem<'w: 'q, 'q> = Option<D::ReadItem<'w, 'q>>;
    type Stage = ();
    const EMPTY_STAGE: () = ();

    #[inline(always)]
    unsafe fn prepare_writes(column: &Self::Columns) {
        // SAFETY: the caller's promise is the same.
        unsafe { D::prepare_writes(column) }
    }

    #[inline(always)]
    unsafe fn fetch<'w>(column: &Self::Columns, row: usize) -> Self::Item<'w> {
        // SAFETY: the caller's promise is the same, and the row has the component.
        unsafe { column.presence.has(row).then(|| D::fetch(column, row)) }
    }

    #[inline(always)]
    unsafe fn read<'w: 'q, 'q>(column: &Self::Columns, row: usize) -> Self::ReadItem<'w, 'q> {
        // SAFETY: the caller's promise is the same, and the row has the component.
        unsafe { column.presence.has(row).then(|| D::read(column, row)) }
    }
}

// SAFETY: it holds what `D` holds.
unsafe impl<D: ReadOnly> ReadOnly for Option<D> {}
