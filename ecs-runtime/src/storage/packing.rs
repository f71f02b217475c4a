//! Keeping the rows of a table with a `#[packed]` member sorted.
//!
//! The rows form *runs*: one for each state of a packed group, in the order of their declaration, or
//! else those that have the packed optional and then those that lack it. The columns' counts say
//! where each run ends, so there is nothing else to save or copy.
//!
//! A row goes to another run by changing places with the row at the edge of each run on the way.
//! It moves first, while the counts still hold, and its values change straight after.
//!
//! The `unsafe` methods need the storage exclusively, and a row of this table.

use std::ops::Range;

use super::{Column, Slots, Table};

impl Table {
    #[inline(always)]
    pub(crate) fn is_packed(&self) -> bool {
        !self.packed_columns().is_empty()
    }

    /// The rows that have the column's component, if the table is sorted by it.
    #[inline]
    pub(crate) fn packed_rows(&self, column: &Column) -> Option<Range<usize>> {
        let run = self.run_with(|packed| std::ptr::eq(packed, column));
        let start = rows_in(&self.packed_columns()[..run]);
        column.is_packed().then(|| start..start + column.count())
    }

    /// The run of a row that `has` these columns.
    #[inline(always)]
    pub(super) fn run_with(&self, has: impl Fn(&Column) -> bool) -> usize {
        let (columns, mut run) = (self.packed_columns(), 0);
        while run < columns.len() && !has(columns[run]) {
            run += 1;
        }
        run
    }

    #[inline(always)]
    unsafe fn run_of(&self, row: usize) -> usize {
        // SAFETY: the row is in the table.
        self.run_with(|column| unsafe { column.presence().has(row) })
    }

    #[inline(always)]
    fn last_run(&self) -> usize {
        match self.packed_columns().len() {
            0 => 0,
            1 => 1,
            states => states - 1,
        }
    }

    /// Moves a row that is about to get a value in this packed column, and returns where it is now.
    #[inline(always)]
    pub(super) unsafe fn move_to_run_of(
        &self,
        column: &Column,
        row: usize,
        slots: &mut Slots,
    ) -> usize {
        let run = self.run_with(|other| std::ptr::eq(other, column));
        // SAFETY: the caller's promise is the same.
        unsafe { self.move_to_run(row, run, slots) }
    }

    /// Moves a row that is about to get the values of that run, and returns where it is now.
    pub(super) unsafe fn move_to_run(&self, row: usize, to: usize, slots: &mut Slots) -> usize {
        let (columns, mut run, mut start) = (self.packed_columns(), 0, 0);
        while run < columns.len() && row >= start + columns[run].count() {
            (run, start) = (run + 1, start + columns[run].count());
        }
        // SAFETY: the table is sorted, so that is the row's run.
        unsafe { self.cross_runs(row, (run, start), to, slots) }
    }

    /// Moves a row from a run, which begins at the row `start`, to another.
    #[inline(always)]
    unsafe fn cross_runs(
        &self,
        mut row: usize,
        (mut run, mut start): (usize, usize),
        to: usize,
        slots: &mut Slots,
    ) -> usize {
        let columns = self.packed_columns();
        while run != to {
            let edge = if run < to {
                start += columns[run].count();
                run += 1;
                start - 1
            } else {
                run -= 1;
                // A new row is already counted in the run `to`, whose start is never used.
                let earlier = start.wrapping_sub(columns[run].count());
                std::mem::replace(&mut start, earlier)
            };
            // SAFETY: the edge of a run that holds the row is a row too.
            unsafe { self.swap_rows(row, edge, slots) };
            row = edge;
        }
        row
    }

    /// Moves a row that is about to be removed, or to lose its packed optional, to the last run, and
    /// returns where it is now. The table's last row can then take its place.
    #[inline(always)]
    pub(super) unsafe fn move_to_last_run(&self, row: usize, slots: &mut Slots) -> usize {
        if !self.is_packed() {
            return row;
        }
        // SAFETY: the caller's promise is the same.
        unsafe { self.move_to_run(row, self.last_run(), slots) }
    }

    /// Moves a row that has just been pushed onto a packed table to its run.
    pub(super) unsafe fn sort_last_row(&self, slots: &mut Slots) {
        let (columns, row, last) = (self.packed_columns(), self.len() - 1, self.last_run());
        // SAFETY: the other rows are sorted.
        unsafe {
            let run = self.run_of(row);
            if run < last {
                // The counts already include this row.
                let start = rows_in(&columns[..last]) - 1;
                self.cross_runs(row, (last, start), run, slots);
            }
        }
    }

    /// Sorts whole rows that are in any order, and keeps the order within each run.
    pub(super) unsafe fn sort_rows(&self, slots: &mut Slots) {
        let columns = self.packed_columns();
        let starts = (0..=columns.len()).map(|run| rows_in(&columns[..run]));
        let mut next: Vec<usize> = starts.collect();
        let destinations = (0..self.len()).map(|row| {
            // SAFETY: the row is in the table.
            let next = &mut next[unsafe { self.run_of(row) }];
            std::mem::replace(next, *next + 1)
        });
        let mut destinations: Vec<usize> = destinations.collect();
        for row in 0..self.len() {
            while destinations[row] != row {
                let other = destinations[row];
                destinations.swap(row, other);
                // SAFETY: both have just indexed a list of the table's length.
                unsafe { self.swap_rows(row, other, slots) };
            }
        }
    }
}

#[inline(always)]
fn rows_in(runs: &[&Column]) -> usize {
    runs.iter().map(|column| column.count()).sum()
}
