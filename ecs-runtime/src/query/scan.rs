//! One query's pass over one table.

use std::ops::Range;

use super::select::{Opening, Select};
use super::{QueryData, QueryFilter};
use crate::storage::{Coverage, Table, Ticks};

/// The `unsafe` methods need the query's right to its rows, and the table to be as it was opened.
pub(super) struct Scan<A: ?Sized, D: Select<A>, F: Select<A>> {
    pub columns: (D::Columns, F::Columns),
    pub len: usize,
    pub is_dense: bool,
}

impl<A: ?Sized, D: QueryData<A>, F: QueryFilter<A>> Scan<A, D, F> {
    /// `None` if the table is sure to have no matching row.
    #[inline(always)]
    pub fn open(table: &Table, ticks: Ticks) -> Option<Self> {
        let len = table.len();
        if len == 0 {
            return None;
        }
        let columns = <(D, F)>::open(Opening {
            table,
            ticks,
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

    /// The table's columns, if this live row matches.
    #[inline(always)]
    pub unsafe fn row(table: &Table, row: usize, ticks: Ticks) -> Option<D::Columns> {
        let columns = <(D, F)>::open(Opening {
            table,
            ticks,
            scans: false,
        });
        let (word, bit) = (row / 64, 1 << (row % 64));
        // SAFETY: the row is in the table, and its stamps are read only if the query is present.
        let matches = <(D, F)>::coverage(&columns) == Coverage::All
            || unsafe {
                <(D, F)>::present(&columns, word) & bit != 0
                    && F::changed(&columns.1, word, bit) != 0
            };
        matches.then_some(columns.0)
    }

    /// The rows from `base`, a multiple of 64 below `len`, that have the right components.
    #[inline(always)]
    pub unsafe fn present(&self, base: usize) -> u64 {
        let in_table = !0 >> 64_usize.saturating_sub(self.len - base);
        // SAFETY: `base` is in the table.
        in_table & unsafe { <(D, F)>::present(&self.columns, base / 64) }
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

    /// Calls `visit` with each matching row of `rows`, which starts at a multiple of 64 and ends at
    /// one or at `len`. Full words run as one counted loop, which can vectorise.
    #[inline(always)]
    pub unsafe fn try_rows<E>(
        &self,
        rows: Range<usize>,
        mut visit: impl FnMut(usize) -> Result<(), E>,
    ) -> Result<(), E> {
        let mut start = rows.start;
        while start < rows.end {
            let mut base = if self.is_dense { rows.end } else { start };
            let mut bits = 0;
            while base < rows.end {
                // SAFETY: `base` is in the table.
                match unsafe { self.matching(base) } {
                    u64::MAX => base += 64,
                    some => {
                        bits = some;
                        break;
                    }
                }
            }
            let mut row = start;
            while row < base {
                visit(row)?;
                row += 1;
            }
            while bits != 0 {
                visit(base + bits.trailing_zeros() as usize)?;
                bits &= bits - 1;
            }
            start = base + 64;
        }
        Ok(())
    }

    /// Calls `body` with the item of each matching row of `rows`, as for `try_rows`.
    #[inline(always)]
    pub unsafe fn try_items<E>(
        &self,
        rows: Range<usize>,
        mut body: impl for<'a> FnMut(D::Item<'a>) -> Result<(), E>,
    ) -> Result<(), E> {
        let columns = self.columns.0;
        // SAFETY: each row matches and is visited once, and its item ends with the call.
        unsafe {
            D::prepare_writes(&columns);
            self.try_rows(
                rows,
                #[inline(always)]
                |row| {
                    if D::STAGES {
                        let mut stage = D::EMPTY_STAGE;
                        body(D::fetch_staged(&columns, row, &mut stage))
                    } else {
                        body(D::fetch(&columns, row))
                    }
                },
            )
        }
    }
}
