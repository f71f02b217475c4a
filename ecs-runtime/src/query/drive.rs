//! The loops behind `for_each`, `#[each]` and `#[each_block]`, on one thread or several.

use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use super::scan::Scan;
use super::{BlockData, Query, QueryData, QueryFilter, QuerySource};
use crate::base::{Executor, HeldPanic, OPTIMISED};
use crate::declare::Archetype;
use crate::storage::Table;

/// Tables are split at multiples of this many rows, on any number of threads. A multiple of 64.
const PARTITION: usize = 1024;

#[inline(always)]
fn partition(number: usize, len: usize) -> Range<usize> {
    number * PARTITION..len.min((number + 1) * PARTITION)
}

impl<A: Archetype + ?Sized, D: QueryData<A>, F: QueryFilter<A>> Query<'_, A, D, F> {
    /// Visits each partition of each table once.
    #[inline(always)]
    fn try_partitions<E: Send>(
        &mut self,
        visit: impl Fn(Scan<A, D, F>, Range<usize>) -> Result<(), E> + Sync,
    ) -> Result<(), E> {
        let source = self.source;
        let may_match = |table: &Table| Scan::<A, D, F>::open(table, source.window).is_some();
        partitioned(source, &may_match, &|position, rows| {
            let Some(scan) = Scan::open(source.table(position), source.window) else {
                return Ok(());
            };
            match scan.rows_among(rows) {
                rows if rows.is_empty() => Ok(()),
                rows => visit(scan, rows),
            }
        })
    }

    /// Stops at the first error.
    #[inline(always)]
    pub(crate) fn try_rows<E>(
        &mut self,
        mut body: impl for<'a> FnMut(D::Item<'a>) -> Result<(), E>,
    ) -> Result<(), E> {
        let (source, cpu) = (self.source, self.source.executor.cpu);
        for table in source.each_table() {
            // SAFETY: the query is borrowed exclusively.
            unsafe { Scan::<A, D, F>::try_table(table, &source.window, cpu, &mut body) }?;
        }
        Ok(())
    }

    /// As `try_rows`, for a loop that will not vectorise. `visit` may fetch the row that it is given,
    /// for the call.
    #[inline(always)]
    pub(crate) fn try_rows_plainly<E>(
        &mut self,
        visit: impl FnMut(&D::Columns, usize) -> Result<(), E>,
    ) -> Result<(), E> {
        if !OPTIMISED {
            return self.try_tables_plainly(visit);
        }
        // A scalar loop gains from newer instructions too: `floor` and `mul_add` need no call.
        self.source.executor.cpu.run(
            #[inline(always)]
            move || self.try_tables_plainly(visit),
        )
    }

    #[inline(always)]
    fn try_tables_plainly<E>(
        &mut self,
        mut visit: impl FnMut(&D::Columns, usize) -> Result<(), E>,
    ) -> Result<(), E> {
        for table in self.source.each_table() {
            if let Some(scan) = Scan::<A, D, F>::open(table, self.source.window) {
                // SAFETY: the query is borrowed exclusively.
                unsafe { scan.try_plainly(scan.rows(), &mut visit) }?;
            }
        }
        Ok(())
    }

    #[inline(always)]
    pub(crate) fn try_rows_partitioned<E: Send>(
        &mut self,
        body: impl for<'a> Fn(D::Item<'a>) -> Result<(), E> + Sync,
    ) -> Result<(), E> {
        let cpu = self.source.executor.cpu;
        self.try_partitions(
            #[inline(always)]
            // SAFETY: the query is borrowed exclusively, and partitions share no row.
            move |scan, rows| unsafe {
                scan.try_items(cpu, rows, &mut by_reference::<A, D, E>(&body))
            },
        )
    }
}

impl<A: Archetype + ?Sized, D: BlockData<A>, F: QueryFilter<A>> Query<'_, A, D, F> {
    /// Stops at the first error. With a change filter, blocks end with their partition, so that
    /// one change does not select a whole table.
    #[inline(always)]
    pub(crate) fn try_blocks<E>(
        &mut self,
        mut body: impl for<'a> FnMut(D::Slices<'a>) -> Result<(), E>,
    ) -> Result<(), E> {
        let source = self.source;
        // The loop over tables is inside the kernel, so that small tables pay for one dispatch.
        source.executor.cpu.run(
            #[inline(always)]
            move || {
                for table in source.each_table() {
                    let Some(scan) = Scan::<A, D, F>::open(table, source.window) else {
                        continue;
                    };
                    let mut start = scan.start;
                    while start < scan.end {
                        let rows = match F::FILTERS_CHANGES {
                            true => scan.rows_among(partition(start / PARTITION, scan.end)),
                            false => scan.rows(),
                        };
                        start = rows.end;
                        // SAFETY: the query is borrowed exclusively.
                        unsafe {
                            scan.try_blocks(
                                rows,
                                #[inline(always)]
                                |slices| body(slices),
                            )
                        }?;
                    }
                }
                Ok(())
            },
        )
    }

    #[inline(always)]
    pub(crate) fn try_blocks_partitioned<E: Send>(
        &mut self,
        body: impl for<'a> Fn(D::Slices<'a>) -> Result<(), E> + Sync,
    ) -> Result<(), E> {
        let cpu = self.source.executor.cpu;
        self.try_partitions(
            #[inline(always)]
            move |scan, rows| {
                cpu.run(
                    #[inline(always)]
                    // SAFETY: the query is borrowed exclusively, and partitions share no row.
                    || unsafe {
                        scan.try_blocks(
                            rows,
                            #[inline(always)]
                            |slices| body(slices),
                        )
                    },
                )
            },
        )
    }
}

/// Calling `&F` goes through the standard library, which need not be inlined; this is.
#[inline(always)]
fn by_reference<A: ?Sized, D: QueryData<A>, E>(
    body: &impl for<'a> Fn(D::Item<'a>) -> Result<(), E>,
) -> impl for<'a> FnMut(D::Item<'a>) -> Result<(), E> {
    #[inline(always)]
    move |item| (*body)(item)
}

/// A table of one partition stays on this thread.
fn partitioned<E: Send>(
    source: QuerySource<'_>,
    may_match: &dyn Fn(&Table) -> bool,
    visit: &(dyn Fn(u32, Range<usize>) -> Result<(), E> + Sync),
) -> Result<(), E> {
    for &position in source.tables {
        let table = source.table(position);
        let len = table.len();
        if len <= PARTITION {
            visit(position, 0..len)?;
        } else if may_match(table) {
            every_partition(source.executor, len, &|rows| visit(position, rows))?;
        }
    }
    Ok(())
}

/// Runs each partition of a table, whichever others fail, so that timing cannot change the state.
/// It then resumes the first panic in row order, or without one returns the first error.
fn every_partition<E: Send>(
    executor: &Executor,
    len: usize,
    visit: &(dyn Fn(Range<usize>) -> Result<(), E> + Sync),
) -> Result<(), E> {
    let failures = Mutex::new(Vec::new());
    executor.for_each_index(len.div_ceil(PARTITION), &|number| {
        let mut panic = HeldPanic::default();
        let error = panic
            .run(|| visit(partition(number, len)))
            .and_then(Result::err);
        if error.is_some() || panic.is_held() {
            let mut failures = failures.lock().unwrap_or_else(PoisonError::into_inner);
            failures.push((number, panic, error));
        }
    });
    let mut failures = failures
        .into_inner()
        .unwrap_or_else(PoisonError::into_inner);
    failures.sort_by_key(|&(number, ..)| number);
    let (mut first_panic, mut errors) = (HeldPanic::default(), Vec::new());
    for (_, panic, error) in failures {
        first_panic.run(|| panic.resume());
        errors.extend(error);
    }
    // An error is the user's own type, so dropping it can panic too.
    let first_error = errors.into_iter().reduce(|first, later| {
        first_panic.run(|| drop(later));
        first
    });
    if first_panic.is_held() {
        first_panic.run(|| drop(first_error));
        first_panic.resume();
        unreachable!("a held panic unwinds");
    }
    first_error.map_or(Ok(()), Err)
}
