//! Runs of matching rows, as slices.

use std::ops::Range;
use std::slice;

use super::data::Handle;
use super::scan::Scan;
use super::{QueryData, QueryFilter};
use crate::declare::{Component, Entity};

/// Query data that can be fetched for a run of rows at once.
///
/// # Safety
///
/// The slices must cover only the rows given.
pub unsafe trait BlockData<A: ?Sized>: QueryData<A> {
    /// The data of a run of rows.
    type Slices<'w>;
    /// Whether neighbouring rows may not be neighbours in memory.
    const SPARSE: bool = false;

    /// # Safety
    ///
    /// As for `fetch`, for each of the rows. There is at least one, and with `SPARSE` only one.
    unsafe fn slices<'w>(columns: &Self::Columns, rows: Range<usize>) -> Self::Slices<'w>;
}

// SAFETY: the slice starts at the first row, and has one element per row.
unsafe impl<A: ?Sized, T: Component> BlockData<A> for &T {
    type Slices<'w> = &'w [T];
    const SPARSE: bool = T::__SPARSE;

    #[inline(always)]
    unsafe fn slices<'w>(column: &Self::Columns, rows: Range<usize>) -> &'w [T] {
        // SAFETY: each row has the component, and they are neighbours.
        unsafe { slice::from_raw_parts(column.values.at(rows.start), rows.end - rows.start) }
    }
}

// SAFETY: as for `&T`.
unsafe impl<A: ?Sized, T: Component> BlockData<A> for &mut T {
    type Slices<'w> = &'w mut [T];
    const SPARSE: bool = T::__SPARSE;

    #[inline(always)]
    unsafe fn slices<'w>(column: &Self::Columns, rows: Range<usize>) -> &'w mut [T] {
        // SAFETY: each row has the component and is the caller's alone, and they are neighbours.
        unsafe {
            if T::__TRACKED {
                for row in rows.clone() {
                    column.window.stamp(&mut *column.changed.add(row));
                }
            }
            slice::from_raw_parts_mut(column.values.at(rows.start), rows.end - rows.start)
        }
    }
}

// SAFETY: as for `&T`.
unsafe impl<A: ?Sized, B: ?Sized + 'static> BlockData<A> for Handle<B> {
    type Slices<'w> = &'w [Entity<B>];

    #[inline(always)]
    unsafe fn slices<'w>(entities: &Self::Columns, rows: Range<usize>) -> &'w [Entity<B>] {
        // SAFETY: the rows are in the table, and `Entity` is a transparent `RawEntity`.
        unsafe { slice::from_raw_parts(entities.add(rows.start).cast(), rows.end - rows.start) }
    }
}

// SAFETY: it has no slice.
unsafe impl<A: ?Sized> BlockData<A> for () {
    type Slices<'w> = ();

    #[inline(always)]
    unsafe fn slices<'w>((): &(), _: Range<usize>) -> Self::Slices<'w> {}
}

// SAFETY: it has its elements' slices.
unsafe impl<A: ?Sized, H: BlockData<A>, T: BlockData<A>> BlockData<A> for (H, T) {
    type Slices<'w> = (H::Slices<'w>, T::Slices<'w>);
    const SPARSE: bool = H::SPARSE || T::SPARSE;

    #[inline(always)]
    unsafe fn slices<'w>((head, tail): &Self::Columns, rows: Range<usize>) -> Self::Slices<'w> {
        // SAFETY: the caller's promise covers both.
        unsafe { (H::slices(head, rows.clone()), T::slices(tail, rows)) }
    }
}

impl<A: ?Sized, D: BlockData<A>, F: QueryFilter<A>> Scan<A, D, F> {
    /// Calls `body` with each run of `rows` that has the right components, if one of its rows
    /// passes the change filters. `rows` is as for `try_items`.
    #[inline(always)]
    pub(super) unsafe fn try_blocks<E>(
        &self,
        rows: Range<usize>,
        mut body: impl for<'a> FnMut(D::Slices<'a>) -> Result<(), E>,
    ) -> Result<(), E> {
        // SAFETY: the runs are in the table, have the right components and do not overlap.
        unsafe {
            D::prepare_writes(&self.columns.0);
            let mut end = rows.start;
            loop {
                let start = self.next_row(end..rows.end, true);
                if start == rows.end {
                    return Ok(());
                }
                end = match D::SPARSE {
                    true => start + 1,
                    false => self.next_row(start..rows.end, false),
                };
                if !F::FILTERS_CHANGES || self.any_changed(start..end) {
                    body(D::slices(&self.columns.0, start..end))?;
                }
            }
        }
    }

    /// The first of `rows` where the query is, or is not, present; else their end.
    #[inline(always)]
    unsafe fn next_row(&self, rows: Range<usize>, present: bool) -> usize {
        if self.is_dense {
            return if present { rows.start } else { rows.end };
        }
        let mut row = rows.start;
        while row < rows.end {
            // SAFETY: the row is in the table.
            let bits = unsafe { self.present(row & !63) };
            let wanted = if present { bits } else { !bits } >> (row % 64);
            if wanted != 0 {
                return rows.end.min(row + wanted.trailing_zeros() as usize);
            }
            row = (row | 63) + 1;
        }
        rows.end
    }

    /// The query must be present in all of `rows`.
    #[inline(always)]
    unsafe fn any_changed(&self, rows: Range<usize>) -> bool {
        (rows.start / 64..rows.end.div_ceil(64)).any(|word| {
            let from_start = !0 << rows.start.saturating_sub(word * 64);
            let to_end = !0 >> (word * 64 + 64).saturating_sub(rows.end);
            // SAFETY: the bits are those of `rows`.
            unsafe { F::changed(&self.columns.1, word, from_start & to_end) != 0 }
        })
    }
}
