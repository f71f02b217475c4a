//! The loop over a run of neighbouring rows, which is the one that vectorises.

use std::mem::MaybeUninit;
use std::ops::Range;
use std::ptr;

use super::QueryData;
use crate::base::{Cpu, EXCLUSIVE};

/// A shorter run gains less from wide vectors than the call to reach them costs.
pub(super) const WIDE_RUN: usize = 32;

/// The parts of the first few arrays that a loop writes, as slices of bytes.
///
/// The optimiser learns that nothing else reaches them if they pass through a function's `&mut`
/// parameters. So they are taken out of the query's columns, go through [`Cpu::run_exclusive`], and
/// are put back.
pub struct WrittenSlices {
    /// Where `rows` are in each array.
    bytes: [*mut [MaybeUninit<u8>]; EXCLUSIVE],
    rows: Range<usize>,
    count: usize,
}

impl WrittenSlices {
    const NONE: *mut [MaybeUninit<u8>] = ptr::slice_from_raw_parts_mut(ptr::dangling_mut(), 0);

    #[inline]
    fn new(bytes: [*mut [MaybeUninit<u8>]; EXCLUSIVE], rows: Range<usize>) -> Self {
        Self {
            bytes,
            rows,
            count: 0,
        }
    }

    /// Swaps an array that has an element for each row with the next one held.
    #[inline]
    pub(super) fn exchange<T>(&mut self, start: &mut *mut T) {
        if self.count < EXCLUSIVE {
            let Range { start: first, end } = self.rows;
            let given = ptr::slice_from_raw_parts_mut(
                start.wrapping_add(first).cast(),
                (end - first) * size_of::<T>(),
            );
            *start = self.bytes[self.count].cast::<T>().wrapping_sub(first);
            self.bytes[self.count] = given;
            self.count += 1;
        }
    }
}

/// Calls `body` with the item of each of `rows`, in the widest instruction set.
///
/// # Safety
///
/// Each row must be one that `D::fetch` may be called on, and none of its items may be alive.
#[inline(always)]
pub(super) unsafe fn try_run<A: ?Sized, D: QueryData<A>, E>(
    cpu: Cpu,
    mut columns: D::Columns,
    rows: Range<usize>,
    body: &mut impl for<'a> FnMut(D::Item<'a>) -> Result<(), E>,
) -> Result<(), E> {
    // `body` may read through pointers that it captured. The loop vectorises only if the optimiser
    // knows that no store to a column changes those, so the written rows go in as `&mut` slices,
    // and the columns' pointers are made anew from them.
    let mut written = WrittenSlices::new([WrittenSlices::NONE; EXCLUSIVE], rows.clone());
    D::exchange_writes(&mut columns, &mut written);
    let [a, b, c, d] = written.bytes;
    cpu.run_exclusive(
        body,
        // SAFETY: these rows of each array are the caller's alone. An unused slice is empty.
        unsafe { [&mut *a, &mut *b, &mut *c, &mut *d] },
        #[inline(always)]
        move |body, slices| {
            let mut columns = columns;
            D::exchange_writes(&mut columns, &mut WrittenSlices::new(slices, rows.clone()));
            // SAFETY: the caller's promise is the same, and the pointers are as they were.
            unsafe { counted::<A, D, E>(&columns, rows, body) }
        },
    )
}

/// As `try_run`, in the instruction set of the caller.
#[inline(always)]
pub(super) unsafe fn counted<A: ?Sized, D: QueryData<A>, E>(
    columns: &D::Columns,
    rows: Range<usize>,
    body: &mut impl for<'a> FnMut(D::Item<'a>) -> Result<(), E>,
) -> Result<(), E> {
    let mut row = rows.start;
    while row < rows.end {
        let mut stage = D::EMPTY_STAGE;
        // SAFETY: as for `try_run`; each item ends with the call.
        body(unsafe { D::fetch_staged(columns, row, &mut stage) })?;
        row += 1;
    }
    Ok(())
}
