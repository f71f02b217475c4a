//! One query's pass over one table.

use std::ops::Range;

use super::fetch::{Fetch, TableAccess};
use super::run::{WIDE_RUN, counted, try_run};
use super::{QueryData, QueryFilter};
use crate::base::Cpu;
use crate::storage::{ChangeWindow, Coverage, Table};

/// The `unsafe` methods need the query's right to its rows, and the table to be as it was column.
pub(super) struct Scan<A: ?Sized, D: Fetch<A>, F: Fetch<A>> {
    pub columns: (D::Columns, F::Columns),
    pub len: usize,
    pub is_dense: bool,
}

impl<A: ?Sized, D: QueryData<A>, F: QueryFilter<A>> Scan<A, D, F> {
    /// `None` if the table is sure to have no matching row.
    #[inline(always)]
    pub fn open(table: &Table, window: ChangeWindow) -> Option<Self> {
        let len = table.len();
        if len == 0 {
            return None;
        }
        let columns = <(D, F)>::open(TableAccess {
            table,
            window,
            scans: true,
        });
        match <(D, F)>::coverage(&columns) {
            Coverage::None => None,
            coverage => Some(Self {
                columns,
                len,
                is_dense: coverage == Coverage::All,
            }),
        }
    }

    #[inline(always)]
    pub fn open_for_row(table: &Table, window: ChangeWindow) -> (D::Columns, F::Columns) {
        <(D, F)>::open(TableAccess {
            table,
            window,
            scans: false,
        })
    }

    /// The row must be a live one of the columns' table.
    #[inline(always)]
    pub unsafe fn matches(columns: &(D::Columns, F::Columns), row: usize) -> bool {
        let (word, bit) = (row / 64, 1 << (row % 64));
        // SAFETY: the row is in the table, and its stamps are read only if the query is present.
        <(D, F)>::coverage(columns) == Coverage::All
            || unsafe {
                <(D, F)>::present(columns, word) & bit != 0
                    && F::changed(&columns.1, word, bit) != 0
            }
    }

    /// The rows from `base`, a multiple of 64 below `len`, that have the right components.
    #[inline]
    pub unsafe fn present(&self, base: usize) -> u64 {
        // SAFETY: `base` is in the table.
        let bits = unsafe { <(D, F)>::present(&self.columns, base / 64) };
        if self.len - base >= 64 {
            return bits;
        }
        std::hint::cold_path();
        bits & !(!0 << (self.len - base))
    }

    /// As `present`, and through the change filters.
    #[inline(always)]
    pub unsafe fn matching(&self, base: usize) -> u64 {
        // SAFETY: `base` is in the table, and the query is present in the rows.
        unsafe { F::changed(&self.columns.1, base / 64, self.present(base)) }
    }

    pub unsafe fn count(&self) -> usize {
        if self.is_dense {
            return self.len;
        }
        // SAFETY: each base is in the table.
        let count = |base| unsafe { self.matching(base) }.count_ones() as usize;
        (0..self.len).step_by(64).map(count).sum()
    }

    /// Calls `body` with the item of each matching row from `start` on, which may be any number.
    #[inline(always)]
    pub unsafe fn try_items_from<E>(
        &self,
        cpu: Cpu,
        mut start: usize,
        mut body: impl for<'a> FnMut(D::Item<'a>) -> Result<(), E>,
    ) -> Result<(), E> {
        let (word, skipped) = (start / 64, start % 64);
        // SAFETY: each row is in the table, matches and is visited once, and its item ends with
        // the call.
        unsafe {
            if !self.is_dense && skipped != 0 && start < self.len {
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
            if start >= self.len {
                return Ok(());
            }
            self.try_items(cpu, start..self.len, &mut body)
        }
    }

    /// Calls `body` with the item of each matching row of `rows`, which is not empty. Unless the
    /// scan is dense, it starts at a multiple of 64 and ends at one or at `len`.
    /// Long runs go to a counted loop, which can vectorise.
    #[inline(always)]
    pub unsafe fn try_items<E>(
        &self,
        cpu: Cpu,
        rows: Range<usize>,
        body: &mut impl for<'a> FnMut(D::Item<'a>) -> Result<(), E>,
    ) -> Result<(), E> {
        let columns = self.columns.0;
        let mut base = rows.start;
        // SAFETY: each base is in the table. Each row matches and is visited once, and its item
        // ends with the call.
        unsafe {
            D::prepare_writes(&columns);
            if self.is_dense && rows.end - rows.start < WIDE_RUN {
                return counted::<A, D, E>(&columns, rows, body);
            }
            // The rows of the word at `base` that are still to visit.
            let mut bits = if self.is_dense {
                0
            } else {
                self.matching(base)
            };
            loop {
                let mut run = rows.start..rows.end;
                if !self.is_dense {
                    while !starts_run(bits) {
                        while bits != 0 {
                            body(D::fetch(&columns, base + bits.trailing_zeros() as usize))?;
                            bits &= bits - 1;
                        }
                        base += 64;
                        if base >= rows.end {
                            return Ok(());
                        }
                        bits = self.matching(base);
                    }
                    run.start = base + bits.trailing_zeros() as usize;
                    bits = u64::MAX;
                    while bits == u64::MAX {
                        base += 64;
                        bits = if base < rows.end {
                            self.matching(base)
                        } else {
                            0
                        };
                    }
                    run.end = base + bits.trailing_ones() as usize;
                    bits &= bits + 1;
                }
                try_run::<A, D, E>(cpu, columns, run, body)?;
                if self.is_dense {
                    return Ok(());
                }
            }
        }
    }
}

/// Whether the word's rows are one run of some length, which may go on in the next word.
#[inline]
fn starts_run(bits: u64) -> bool {
    bits >= !0 << 56 && bits | (bits - 1) == u64::MAX
}
