//! What data and filters have in common: each narrows down a table's rows, 64 at a time.

use super::span::Span;
use super::starts::Starts;
use crate::declare::Terms;
use crate::storage::{ChangeWindow, Column, Coverage, Presence, Table};

/// A table, as a query is about to use it.
#[derive(Clone, Copy)]
pub struct TableAccess<'w> {
    pub(super) table: &'w Table,
    pub(super) window: &'w ChangeWindow,
    /// For a scan it pays to find out whether all rows have an optional, or none.
    pub(super) scans: bool,
}

impl TableAccess<'_> {
    #[inline(always)]
    pub(super) fn presence(&self, column: &Column) -> Presence {
        if self.scans {
            column.presence_among(self.table.len())
        } else {
            column.presence()
        }
    }
}

/// A term, or a tuple of terms, of a query bound to `A`.
///
/// # Safety
///
/// `TERMS` must list everything that the term reads or writes. `present` must leave out every row
/// that the term cannot fetch, and `coverage` and `span` must agree with it.
pub unsafe trait Fetch<A: ?Sized> {
    const TERMS: Terms;
    const FILTERS_CHANGES: bool = false;
    /// A type that is [`Met`](crate::declare::Met) if the binding declares what the term demands.
    type Demands;
    /// Pointers into one table, good until its structure changes.
    type Columns: Copy;

    fn open(access: TableAccess<'_>) -> Self::Columns;

    /// As `open`, if it is quick to see that every row matches.
    #[inline(always)]
    fn open_dense(access: TableAccess<'_>, _: &mut Starts) -> Option<Self::Columns> {
        let columns = Self::open(access);
        some_if!(matches!(Self::coverage(&columns), Coverage::All), columns)
    }

    #[inline(always)]
    fn coverage(_: &Self::Columns) -> Coverage {
        Coverage::All
    }

    /// It is asked only about a packed table of which the query covers some rows.
    #[inline]
    fn span(_: &Table) -> Span {
        Span::ALL
    }

    /// Which of the rows `64 * word..` have the right components.
    ///
    /// # Safety
    ///
    /// The word's first row must be in the table.
    #[inline]
    unsafe fn present(_: &Self::Columns, _word: usize) -> u64 {
        !0
    }

    /// Which of `rows` pass the change filters.
    ///
    /// # Safety
    ///
    /// The whole query must be `present` in `rows`: the stamps of other rows may be another
    /// query's to write.
    #[inline(always)]
    unsafe fn changed(_: &Self::Columns, _word: usize, rows: u64) -> u64 {
        rows
    }
}

macro_rules! fetch_tuple {
    ($($n:tt $element:ident $_unused:ident)*) => {
        #[allow(unused_variables, unused_mut, unused_unsafe, clippy::unused_unit)]
        // SAFETY: a row is selected only if every element matches it.
        unsafe impl<A: ?Sized, $($element: Fetch<A>),*> Fetch<A> for ($($element,)*) {
            const TERMS: Terms = Terms::All(&[$($element::TERMS),*]);
            const FILTERS_CHANGES: bool = false $(|| $element::FILTERS_CHANGES)*;
            type Demands = ($($element::Demands,)*);
            type Columns = ($($element::Columns,)*);

            #[inline(always)]
            fn open(access: TableAccess<'_>) -> Self::Columns {
                ($($element::open(access),)*)
            }

            #[inline(always)]
            fn open_dense(access: TableAccess<'_>, starts: &mut Starts) -> Option<Self::Columns> {
                Some(($(some!($element::open_dense(access, starts)),)*))
            }

            #[inline(always)]
            fn coverage(columns: &Self::Columns) -> Coverage {
                Coverage::All $(.and($element::coverage(&columns.$n)))*
            }

            #[inline]
            fn span(table: &Table) -> Span {
                Span::ALL $(.and($element::span(table)))*
            }

            #[inline]
            unsafe fn present(columns: &Self::Columns, word: usize) -> u64 {
                // SAFETY: the caller's promise is the same.
                unsafe { !0 $(& $element::present(&columns.$n, word))* }
            }

            #[inline(always)]
            unsafe fn changed(columns: &Self::Columns, word: usize, mut rows: u64) -> u64 {
                // SAFETY: each element gets a subset of the caller's rows.
                unsafe { $(rows = $element::changed(&columns.$n, word, rows);)* }
                rows
            }
        }
    };
}

for_tuples!(fetch_tuple);
