//! Which rows of one table match a query.

use std::ops::Range;

use super::fetch::{Fetch, TableAccess};
use super::span::Span;
use super::starts::Starts;
use super::{QueryData, QueryFilter};
use crate::storage::{ChangeWindow, Coverage, Table};

/// The `unsafe` methods need the query's right to its rows, and the table to be as it was opened.
pub(super) struct Scan<A: ?Sized, D: Fetch<A>, F: Fetch<A>> {
    pub columns: (D::Columns, F::Columns),
    /// Every matching row is in `start..end`, which is not empty. In a table that is not packed,
    /// that is all the rows. Unless the scan is dense, `start` is a multiple of 64.
    pub start: usize,
    pub end: usize,
    /// Whether each of those rows matches.
    pub is_dense: bool,
}

impl<A: ?Sized, D: Fetch<A>, F: Fetch<A>> Clone for Scan<A, D, F> {
    #[inline(always)]
    fn clone(&self) -> Self {
        *self
    }
}

impl<A: ?Sized, D: Fetch<A>, F: Fetch<A>> Copy for Scan<A, D, F> {}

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
            window: &window,
            scans: true,
        });
        let (start, end, is_dense) = match <(D, F)>::coverage(&columns) {
            Coverage::None => return None,
            Coverage::All => (0, len, true),
            Coverage::Some if !table.is_packed() => (0, len, false),
            Coverage::Some => match Self::span(table) {
                span if span.start < span.end => (span.start, span.end, span.is_dense),
                _ => return None,
            },
        };
        Some(Self {
            columns,
            start,
            end,
            is_dense,
        })
    }

    /// The columns, if it is quick to see that every row matches.
    #[inline(always)]
    pub fn open_dense(
        table: &Table,
        window: &ChangeWindow,
        starts: &mut Starts,
    ) -> Option<D::Columns> {
        let access = TableAccess {
            table,
            window,
            scans: false,
        };
        Some(some!(<(D, F)>::open_dense(access, starts)).0)
    }

    #[inline(never)]
    fn span(table: &Table) -> Span {
        <(D, F)>::span(table).within(table.len())
    }

    #[inline(always)]
    pub fn rows(&self) -> Range<usize> {
        self.start..self.end
    }

    /// Those of its rows that are among `rows`. There may be none.
    #[inline(always)]
    pub fn rows_among(&self, rows: Range<usize>) -> Range<usize> {
        self.start.max(rows.start)..self.end.min(rows.end)
    }

    #[inline(always)]
    pub fn open_for_row(table: &Table, window: &ChangeWindow) -> (D::Columns, F::Columns) {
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
        matches!(<(D, F)>::coverage(columns), Coverage::All)
            || unsafe {
                <(D, F)>::present(columns, word) & bit != 0
                    && F::changed(&columns.1, word, bit) != 0
            }
    }

    /// The rows from `base`, a multiple of 64 below `end`, that have the right components.
    #[inline]
    pub unsafe fn present(&self, base: usize) -> u64 {
        // SAFETY: `base` is in the table.
        let bits = unsafe { <(D, F)>::present(&self.columns, base / 64) };
        if self.end - base >= 64 {
            return bits;
        }
        std::hint::cold_path();
        bits & !(!0 << (self.end - base))
    }

    /// As `present`, and through the change filters.
    #[inline(always)]
    pub unsafe fn matching(&self, base: usize) -> u64 {
        // SAFETY: `base` is in the table, and the query is present in the rows.
        unsafe { F::changed(&self.columns.1, base / 64, self.present(base)) }
    }

    pub unsafe fn count(&self) -> usize {
        if self.is_dense {
            return self.end - self.start;
        }
        // SAFETY: each base is in the table.
        let count = |base| unsafe { self.matching(base) }.count_ones() as usize;
        self.rows().step_by(64).map(count).sum()
    }
}
