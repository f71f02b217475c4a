//! Visiting each pair of a query's entities.
//!
//! Each row is paired with the rows after it, so the two items of a call never share a row.
//!
//! The later rows are found anew for each first row, which needs no list of them. The answer is the
//! same each time, whatever the body writes: a row that does not match is never written, and a write
//! keeps a new stamp new, so a row that passed a change filter still does.

use std::convert::Infallible;

use super::run::RunRow;
use super::scan::Scan;
use super::{Query, QueryData, QueryFilter, QuerySource};
use crate::declare::Archetype;

impl<A: Archetype + ?Sized, D: QueryData<A>, F: QueryFilter<A>> Query<'_, A, D, F> {
    /// Calls `body` once for each pair of different matching entities, with the data of both.
    ///
    /// Each entity is paired with those that [`iter`](Self::iter) yields after it: `a`, `b` and `c`
    /// give `(a, b)`, `(a, c)` and `(b, c)`. A call sees what earlier calls wrote, but those writes
    /// never change which entities match, even with a [`Changed`](crate::Changed) filter.
    ///
    /// It allocates nothing, and searches the rest of the query again for each match. So where a
    /// filter picks a few entities out of very many, it is faster to collect their handles and use
    /// [`get_disjoint_mut`](Self::get_disjoint_mut).
    ///
    /// ```
    #[doc = port!()]
    /// world.spawner::<dyn Ship>().spawn_batch([Hull(20), Hull(30)]);
    /// let mut hulls = world.query_mut::<dyn Ship, &mut Hull>();
    /// // Each ship bumps into the two others.
    /// hulls.for_each_pair(|first, second| {
    ///     first.0 -= 1;
    ///     second.0 -= 1;
    /// });
    /// assert!(hulls.iter().eq(&[Hull(8), Hull(18), Hull(28)]));
    /// ```
    #[inline]
    pub fn for_each_pair(&mut self, mut body: impl for<'a, 'b> FnMut(D::Item<'a>, D::Item<'b>)) {
        // An entity with no partner must not be fetched, since that can mark it as changed.
        if self.iter().nth(1).is_none() {
            return;
        }
        let mut rest = self.source;
        while let [position, later @ ..] = rest.tables {
            if let Some(scan) = Scan::<A, D, F>::open(rest.table(*position), rest.window) {
                // SAFETY: the query is borrowed exclusively, each base is in the table, and each
                // bit is a matching row of it.
                unsafe {
                    D::prepare_writes(&scan.columns.0);
                    for base in (scan.start & !63..scan.end).step_by(64) {
                        let mut bits = scan.matching(base);
                        while bits != 0 {
                            let row = base + bits.trailing_zeros() as usize;
                            pair_with_later::<A, D, F>(rest, scan.columns.0, row, &mut body);
                            bits &= bits - 1;
                        }
                    }
                }
            }
            rest.tables = later;
        }
    }
}

/// Calls `body` with one row of the source's first table, and each matching row after it.
///
/// # Safety
///
/// The caller must have the source's query exclusively. `columns` must be those of the first table,
/// prepared for writes, and `row` must match in it.
#[inline(always)]
unsafe fn pair_with_later<A: ?Sized, D: QueryData<A>, F: QueryFilter<A>>(
    source: QuerySource<'_>,
    columns: D::Columns,
    row: usize,
    body: &mut impl for<'a, 'b> FnMut(D::Item<'a>, D::Item<'b>),
) {
    let mut start = row + 1;
    for table in source.each_table() {
        if let Some(scan) = Scan::<A, D, F>::open(table, source.window) {
            // The closure owns a copy of what the first item writes, and puts it back when it is
            // dropped. The optimiser can keep that in registers, and so vectorise the loop.
            let (mut stage, body) = (D::EMPTY_STAGE, &mut *body);
            // SAFETY: the scan starts past `row` or is of another table, so it reaches neither the
            // values of `row` nor its stamps. Both items end with the call.
            let Ok(()) = unsafe {
                D::fetch_staged(&columns, RunRow::alone(row), &mut stage);
                scan.try_items_from(
                    source.executor.cpu,
                    start,
                    #[inline(always)]
                    move |second| {
                        body(D::fetch_again(&columns, row, &mut stage), second);
                        Ok::<(), Infallible>(())
                    },
                )
            };
        }
        start = 0;
    }
}
