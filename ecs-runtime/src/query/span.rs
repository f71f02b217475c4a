//! Where in a table with a `#[packed]` member a query's rows lie, which takes no look at its bits.

use crate::storage::{Column, Coverage, Table};

/// No row outside `start..end` matches.
#[derive(Clone, Copy)]
pub struct Span {
    pub(super) start: usize,
    /// It may be past the table's end.
    pub(super) end: usize,
    /// Whether each row within it does.
    pub(super) is_dense: bool,
}

impl Span {
    pub(super) const ALL: Self = Self::dense(0, usize::MAX);
    pub(super) const SCATTERED: Self = Self::ALL.scattered();

    const fn dense(start: usize, end: usize) -> Self {
        Self {
            start,
            end,
            is_dense: true,
        }
    }

    /// The rows that have the column's component.
    #[inline]
    pub(super) fn with(table: &Table, column: &Column) -> Self {
        if column.presence_among(table.len()).coverage == Coverage::All {
            return Self::ALL;
        }
        match table.packed_rows(column) {
            Some(run) => Self::dense(run.start, run.end),
            None => Self::SCATTERED,
        }
    }

    /// The rows that lack it.
    pub(super) fn without(table: &Table, column: &Column) -> Self {
        if column.presence_among(table.len()).coverage == Coverage::None {
            return Self::ALL;
        }
        match table.packed_rows(column) {
            Some(run) if run.start == 0 => Self::dense(run.end, table.len()),
            Some(run) if run.end == table.len() => Self::dense(0, run.start),
            _ => Self::SCATTERED,
        }
    }

    /// The same bounds, with no promise about the rows within.
    pub(super) const fn scattered(self) -> Self {
        Self {
            is_dense: false,
            ..self
        }
    }

    #[inline]
    pub(super) fn and(self, other: Self) -> Self {
        Self {
            start: self.start.max(other.start),
            end: self.end.min(other.end),
            is_dense: self.is_dense && other.is_dense,
        }
    }

    /// Cut to a table of `len` rows. Unless it is dense, it then starts with a word of the bitmaps.
    #[inline]
    pub(super) fn within(self, len: usize) -> Self {
        let end = self.end.min(len);
        let start = match self.is_dense || self.start >= end {
            true => self.start,
            false => self.start & !63,
        };
        Self { start, end, ..self }
    }
}
