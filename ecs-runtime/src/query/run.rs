//! The loop over a run of neighbouring rows, which is the one that vectorises.

use std::mem::MaybeUninit;
use std::ops::Range;
use std::ptr;

use super::QueryData;
use crate::base::{Cpu, EXCLUSIVE, keep_scalar};
use crate::storage::{Coverage, Presence};

/// A shorter run gains less from wide vectors than the call to reach them costs.
const WIDE_RUN: usize = 32;

/// A row, and what its loop knows about it.
#[derive(Clone, Copy)]
pub struct RunRow {
    pub(super) row: usize,
    /// `row / 64`, in a form that the optimiser can see does not change within the loop.
    word: usize,
    /// Which of the query's optional components it has.
    options: Coverage,
}

impl RunRow {
    #[inline(always)]
    pub(super) fn alone(row: usize) -> Self {
        Self {
            row,
            word: row / 64,
            options: Coverage::Some,
        }
    }

    /// Whether it has one of the query's optional components. The row must be in the table.
    #[inline(always)]
    pub(super) unsafe fn has(self, presence: &Presence) -> bool {
        match self.options {
            Coverage::All => true,
            Coverage::None => false,
            // SAFETY: the word is the row's.
            Coverage::Some => (unsafe { presence.word(self.word) }) >> (self.row % 64) & 1 != 0,
        }
    }
}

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

/// As [`try_run`], for a run that may be short.
#[inline(always)]
pub(super) unsafe fn try_dense<A: ?Sized, D: QueryData<A>, E>(
    cpu: Cpu,
    columns: D::Columns,
    rows: Range<usize>,
    body: &mut impl for<'a> FnMut(D::Item<'a>) -> Result<(), E>,
) -> Result<(), E> {
    // SAFETY: as for `try_run`; each item ends with the call.
    unsafe {
        if rows.len() >= WIDE_RUN {
            return try_run::<A, D, E>(cpu, columns, rows, body);
        }
        // The optimiser can merge four neighbours into vectors, with none of the tests that it puts
        // around a vectorised loop. On so few rows those take longer than the work.
        let mut row = rows.start;
        while rows.end - row >= 4 {
            row = keep_scalar(row);
            for next in 0..4 {
                body(D::fetch(&columns, row + next))?;
            }
            row += 4;
        }
        while row < rows.end {
            body(D::fetch(&columns, keep_scalar(row)))?;
            row += 1;
        }
    }
    Ok(())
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
            unsafe { by_options::<A, D, E>(&columns, rows, body) }
        },
    )
}

/// Gives the words in which every row has all of the optional components, or none of them, a loop
/// that is compiled for that case.
#[inline(always)]
unsafe fn by_options<A: ?Sized, D: QueryData<A>, E>(
    columns: &D::Columns,
    Range { mut start, end }: Range<usize>,
    body: &mut impl for<'a> FnMut(D::Item<'a>) -> Result<(), E>,
) -> Result<(), E> {
    // SAFETY: as for `try_run`. Each word is one of the run's, and is as its loop is told.
    unsafe {
        if const { !D::HAS_OPTIONS } {
            return staged::<A, D, E>(columns, start..end, Coverage::All, body);
        }
        let options_at = |row: usize| match D::options(columns, row / 64) {
            (u64::MAX, _) => Coverage::All,
            (_, 0) => Coverage::None,
            _ => Coverage::Some,
        };
        while start < end {
            let (options, mut next) = (options_at(start), (start | 63) + 1);
            while options != Coverage::Some && next < end && options_at(next) == options {
                next += 64;
            }
            let rows = start..next.min(end);
            match options {
                Coverage::All => staged::<A, D, E>(columns, rows, Coverage::All, body),
                Coverage::None => staged::<A, D, E>(columns, rows, Coverage::None, body),
                Coverage::Some => staged::<A, D, E>(columns, rows, Coverage::Some, body),
            }?;
            start = next;
        }
    }
    Ok(())
}

/// The loop itself. With `Coverage::Some`, the rows must be of one word.
#[inline(always)]
unsafe fn staged<A: ?Sized, D: QueryData<A>, E>(
    columns: &D::Columns,
    Range {
        start: mut row,
        end,
    }: Range<usize>,
    options: Coverage,
    body: &mut impl for<'a> FnMut(D::Item<'a>) -> Result<(), E>,
) -> Result<(), E> {
    let (mut stage, word) = (D::EMPTY_STAGE, row / 64);
    while row < end {
        // SAFETY: as for `try_run`; each item ends with the call, and is then put back.
        body(unsafe { D::fetch_staged(columns, RunRow { row, word, options }, &mut stage) })?;
        D::put_back(&mut stage);
        row += 1;
    }
    Ok(())
}
