//! Walking a query's rows one at a time.

use std::marker::PhantomData;
use std::mem::MaybeUninit;
use std::ops::Range;

use super::scan::Scan;
use super::starts::Starts;
use super::{QueryData, QueryFilter, QuerySource};
use crate::base::Invariant;

/// The rows at hand, all of one table: a run, or the scattered rows of one word.
struct PendingRows<C> {
    /// Set unless there are no rows.
    columns: MaybeUninit<C>,
    row: usize,
    run_end: usize,
    /// Rows of the word that ends at `resume`.
    bits: u64,
    /// The search goes on from this row of the first table that is left.
    resume: usize,
}

impl<C> PendingRows<C> {
    const EMPTY: Self = Self {
        columns: MaybeUninit::uninit(),
        row: 0,
        run_end: 0,
        bits: 0,
        resume: 0,
    };

    /// A run of the table whose columns were just opened. It may be empty.
    #[inline]
    fn of<A: ?Sized, D: QueryData<A, Columns = C>>(
        columns: C,
        run: Range<usize>,
        writes: bool,
    ) -> Self {
        if writes {
            // SAFETY: the columns were just opened.
            unsafe { D::prepare_writes(&columns) };
        }
        Self {
            columns: MaybeUninit::new(columns),
            row: run.start,
            run_end: run.end,
            ..Self::EMPTY
        }
    }

    #[inline]
    fn is_empty(&self) -> bool {
        self.row == self.run_end && self.bits == 0
    }

    #[inline]
    fn take_bit(&mut self) -> usize {
        let row = self.resume - 64 + self.bits.trailing_zeros() as usize;
        self.bits &= self.bits - 1;
        row
    }
}

/// The next matching rows from the row `base` of the source's first table, and the tables left.
///
/// It is not inlined, so that each loop over a query is small. It takes and returns values, so that
/// the cursor can stay in registers.
#[inline(never)]
fn seek<'w, A: ?Sized, D: QueryData<A>, F: QueryFilter<A>>(
    source: QuerySource<'w>,
    mut base: usize,
    writes: bool,
) -> (PendingRows<D::Columns>, &'w [u32]) {
    let mut tables = source.tables;
    while let [position, later @ ..] = tables {
        if let Some(scan) = Scan::<A, D, F>::open(source.table(*position), source.window) {
            let run = if scan.is_dense { scan.rows() } else { 0..0 };
            let mut pending = PendingRows::of::<A, D>(scan.columns.0, run, writes);
            if scan.is_dense {
                return (pending, later);
            }
            std::hint::cold_path();
            base = base.max(scan.start);
            while base < scan.end {
                pending.resume = base + 64;
                // SAFETY: the base is in the table.
                match unsafe { scan.matching(base) } {
                    u64::MAX => (pending.row, pending.run_end) = (base, base + 64),
                    bits => pending.bits = bits,
                }
                if !pending.is_empty() {
                    return (pending, tables);
                }
                base += 64;
            }
        }
        (tables, base) = (later, 0);
    }
    (PendingRows::EMPTY, tables)
}

pub(super) struct Cursor<'w, A: ?Sized, D: QueryData<A>, F: QueryFilter<A>> {
    /// Its tables are those that are left.
    source: QuerySource<'w>,
    pending: PendingRows<D::Columns>,
    /// The whole query is one run. This never changes, so the optimiser can make a second copy of
    /// a `for` loop for it: a counted one, which can vectorise.
    is_one_run: bool,
    types: Invariant<A, (D, F)>,
}

impl<'w, A: ?Sized, D: QueryData<A>, F: QueryFilter<A>> Cursor<'w, A, D, F> {
    /// The source must be a query's, which stays borrowed while the cursor is used.
    #[inline(always)]
    pub fn new(source: QuerySource<'w>, writes: bool) -> Self {
        let mut cursor = Self {
            source,
            pending: PendingRows::EMPTY,
            is_one_run: false,
            types: PhantomData,
        };
        let &[position] = source.tables else {
            return cursor;
        };
        let table = source.table(position);
        if let Some(columns) =
            Scan::<A, D, F>::open_dense(table, &source.window, &mut { Starts::UNKNOWN })
        {
            cursor.pending = PendingRows::of::<A, D>(columns, 0..table.len(), writes);
            cursor.source.tables = &[];
            cursor.is_one_run = true;
        }
        cursor
    }

    #[inline(always)]
    fn refill(&mut self, writes: bool) -> Option<()> {
        (self.pending, self.source.tables) =
            seek::<A, D, F>(self.source, self.pending.resume, writes);
        (!self.pending.is_empty()).then_some(())
    }

    #[inline(always)]
    pub fn advance(&mut self, writes: bool) -> Option<(&D::Columns, usize)> {
        if self.pending.row == self.pending.run_end {
            if self.is_one_run {
                return None;
            }
            std::hint::cold_path();
            if self.pending.bits == 0 {
                self.refill(writes)?;
            }
            if self.pending.bits != 0 {
                self.pending.row = self.pending.take_bit();
                self.pending.run_end = self.pending.row + 1;
            }
        }
        let row = self.pending.row;
        self.pending.row += 1;
        // SAFETY: the pending had a row.
        Some((unsafe { self.pending.columns.assume_init_ref() }, row))
    }

    #[inline]
    pub fn size_hint(&self) -> (usize, Option<usize>) {
        let PendingRows {
            row,
            run_end,
            bits,
            resume,
            ..
        } = self.pending;
        let at_hand = run_end - row + bits.count_ones() as usize;
        let mut lengths = self.source.each_table().map(|table| table.len());
        let in_first = lengths.next().unwrap_or(0).saturating_sub(resume);
        (at_hand, Some(at_hand + in_first + lengths.sum::<usize>()))
    }

    #[inline(always)]
    pub fn fold<B>(
        mut self,
        writes: bool,
        mut folded: B,
        mut f: impl FnMut(B, &D::Columns, usize) -> B,
    ) -> B {
        loop {
            for row in self.pending.row..self.pending.run_end {
                // SAFETY: the pending has a row.
                folded = f(
                    folded,
                    unsafe { self.pending.columns.assume_init_ref() },
                    row,
                );
            }
            while self.pending.bits != 0 {
                let row = self.pending.take_bit();
                // SAFETY: the pending had a row.
                folded = f(
                    folded,
                    unsafe { self.pending.columns.assume_init_ref() },
                    row,
                );
            }
            if self.source.tables.is_empty() || self.refill(writes).is_none() {
                return folded;
            }
        }
    }
}
