//! The loops that call a body with the item of each matching row of one table.

use std::ops::Range;

use super::run::{try_dense, try_run};
use super::scan::Scan;
use super::starts::Starts;
use super::{QueryData, QueryFilter};
use crate::base::{Cpu, OPTIMISED};
use crate::storage::{ChangeWindow, Table};

impl<A: ?Sized, D: QueryData<A>, F: QueryFilter<A>> Scan<A, D, F> {
    /// Calls `body` with the item of each matching row from `start` on, which may be any number.
    #[inline(always)]
    pub unsafe fn try_items_from<E>(
        &self,
        cpu: Cpu,
        start: usize,
        mut body: impl for<'a> FnMut(D::Item<'a>) -> Result<(), E>,
    ) -> Result<(), E> {
        let mut start = start.max(self.start);
        let (word, skipped) = (start / 64, start % 64);
        // SAFETY: each row is in the table, matches and is visited once, and its item ends with
        // the call.
        unsafe {
            if !self.is_dense && skipped != 0 && start < self.end {
                let rows = self.present(word * 64) & !0 << skipped;
                let mut bits = F::changed(&self.columns.1, word, rows);
                D::prepare_writes(&self.columns.0);
                while bits != 0 {
                    let row = word * 64 + bits.trailing_zeros() as usize;
                    body(D::fetch(&self.columns.0, row))?;
                    bits &= bits - 1;
                }
                start = (word + 1) * 64;
            }
            if start >= self.end {
                return Ok(());
            }
            self.try_items(cpu, start..self.end, &mut body)
        }
    }

    /// Calls `body` with the item of each matching row of `rows`, which are some of the scan's.
    /// Unless the scan is dense, it starts at a multiple of 64 and ends at one or at `end`.
    /// Long runs go to a counted loop, which can vectorise.
    #[inline(always)]
    pub unsafe fn try_items<E>(
        &self,
        cpu: Cpu,
        rows: Range<usize>,
        body: &mut impl for<'a> FnMut(D::Item<'a>) -> Result<(), E>,
    ) -> Result<(), E> {
        let columns = self.columns.0;
        // SAFETY: each base is in the table. Each row matches and is visited once, and its item
        // ends with the call.
        unsafe {
            if !OPTIMISED {
                return self.try_plainly(rows, &mut fetching::<A, D, E>(body));
            }
            D::prepare_writes(&columns);
            if !self.is_dense {
                return self.try_words(cpu, rows, body);
            }
            try_dense::<A, D, E>(cpu, columns, rows, body)
        }
    }

    /// Calls `body` with the item of each matching row of a table. What most tables need is inlined,
    /// and the rest is kept out of its way.
    #[inline(always)]
    pub unsafe fn try_table<E>(
        table: &Table,
        window: &ChangeWindow,
        cpu: Cpu,
        body: &mut impl for<'a> FnMut(D::Item<'a>) -> Result<(), E>,
    ) -> Result<(), E> {
        // SAFETY: the caller's promise is the same, and each row of a dense table matches.
        unsafe {
            if OPTIMISED
                && let Some(columns) = Self::open_dense(table, window, &mut { Starts::UNKNOWN })
            {
                if table.len() == 0 {
                    return Ok(());
                }
                D::prepare_writes(&columns);
                return try_dense::<A, D, E>(cpu, columns, 0..table.len(), body);
            }
            Self::try_any_table(table, *window, cpu, body)
        }
    }

    #[inline(never)]
    unsafe fn try_any_table<E>(
        table: &Table,
        window: ChangeWindow,
        cpu: Cpu,
        body: &mut impl for<'a> FnMut(D::Item<'a>) -> Result<(), E>,
    ) -> Result<(), E> {
        let Some(scan) = Self::open(table, window) else {
            return Ok(());
        };
        // SAFETY: the caller's promise is the same. This is `try_items`, less a copy of the body.
        unsafe {
            if !OPTIMISED {
                return scan.try_items(cpu, scan.rows(), body);
            }
            D::prepare_writes(&scan.columns.0);
            match scan.is_dense {
                true => try_run::<A, D, E>(cpu, scan.columns.0, scan.rows(), body),
                false => scan.try_words(cpu, scan.rows(), body),
            }
        }
    }

    /// `try_items` where only some rows match. As a function of its own, it has all the registers.
    #[inline(never)]
    unsafe fn try_words<E>(
        self,
        cpu: Cpu,
        rows: Range<usize>,
        body: &mut impl for<'a> FnMut(D::Item<'a>) -> Result<(), E>,
    ) -> Result<(), E> {
        let (columns, mut base) = (self.columns.0, rows.start);
        // SAFETY: as for `try_items`.
        unsafe {
            // The rows of the word at `base` that are still to visit.
            let mut bits = self.matching(base);
            loop {
                while !starts_run(bits) {
                    while bits != 0 {
                        body(D::fetch(&columns, base + bits.trailing_zeros() as usize))?;
                        bits &= bits - 1;
                    }
                    while bits == 0 {
                        base += 64;
                        if base >= rows.end {
                            return Ok(());
                        }
                        bits = self.matching(base);
                    }
                }
                std::hint::cold_path();
                let start = base + bits.trailing_zeros() as usize;
                bits = u64::MAX;
                while bits == u64::MAX {
                    base += 64;
                    bits = if base < rows.end {
                        self.matching(base)
                    } else {
                        0
                    };
                }
                let end = base + bits.trailing_ones() as usize;
                bits &= bits + 1;
                try_run::<A, D, E>(cpu, columns, start..end, body)?;
            }
        }
    }

    /// The loops of a body that will not vectorise, and of a debug build, where each call and each
    /// move costs time: even `?` and `for` are calls. It gives `visit` the columns and each matching
    /// row. `rows` is as for `try_items`.
    #[allow(clippy::question_mark)]
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub unsafe fn try_plainly<E>(
        &self,
        Range {
            start: mut row,
            end,
        }: Range<usize>,
        visit: &mut impl FnMut(&D::Columns, usize) -> Result<(), E>,
    ) -> Result<(), E> {
        let columns = &self.columns.0;
        // SAFETY: the columns are open.
        unsafe { D::prepare_writes(columns) };
        if self.is_dense {
            while row < end {
                if let Err(error) = visit(columns, row) {
                    return Err(error);
                }
                row += 1;
            }
        }
        while row < end {
            // SAFETY: the row starts a word of the table.
            let mut bits = unsafe { self.matching(row) };
            while bits != 0 {
                if let Err(error) = visit(columns, row | bits.trailing_zeros() as usize) {
                    return Err(error);
                }
                bits &= bits - 1;
            }
            row += 64;
        }
        Ok(())
    }
}

/// Turns a body that takes items into one that takes rows, each of which it fetches.
///
/// # Safety
///
/// The result may be called only as `D::fetch` may.
#[inline(always)]
unsafe fn fetching<A: ?Sized, D: QueryData<A>, E>(
    body: &mut impl for<'a> FnMut(D::Item<'a>) -> Result<(), E>,
) -> impl FnMut(&D::Columns, usize) -> Result<(), E> {
    #[inline(always)]
    // SAFETY: the caller's promise, and the item ends with the call.
    move |columns, row| body(unsafe { D::fetch(columns, row) })
}

/// Whether the word's rows are one run of some length, which may go on in the next word.
#[inline]
fn starts_run(bits: u64) -> bool {
    bits >= !0 << 56 && bits | (bits - 1) == u64::MAX
}
