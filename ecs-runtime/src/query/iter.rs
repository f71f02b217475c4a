//! Queries as iterators.

use std::iter::FusedIterator;
use std::marker::PhantomData;
use std::mem::MaybeUninit;

use super::scan::Scan;
use super::{Query, QueryData, QueryFilter, Source};
use crate::Archetype;

/// Walks the matching rows as runs, so that the optimiser can make a counted loop of each.
pub(super) struct Cursor<'w, A: ?Sized, D: QueryData<A>, F: QueryFilter<A>> {
    /// Its tables are those not yet opened.
    source: Source<'w>,
    /// Set before any of the ranges below is not empty.
    scan: MaybeUninit<Scan<A, D, F>>,
    row: usize,
    run_end: usize,
    /// The matching rows after the run, in the word that ends at `next_base`.
    bits: u64,
    next_base: usize,
    /// Where the words end. Zero for a dense table, which is one run.
    words_end: usize,
}

impl<'w, A: ?Sized, D: QueryData<A>, F: QueryFilter<A>> Cursor<'w, A, D, F> {
    /// The source must be a query's, which stays borrowed while the cursor is used.
    #[inline(always)]
    pub fn new(source: Source<'w>) -> Self {
        Self {
            source,
            scan: MaybeUninit::uninit(),
            row: 0,
            run_end: 0,
            bits: 0,
            next_base: 0,
            words_end: 0,
        }
    }

    #[inline(always)]
    pub fn advance(&mut self, writes: bool) -> Option<(&D::Columns, usize)> {
        loop {
            if self.row < self.run_end {
                self.row += 1;
                // SAFETY: there is a run, so there is a scan.
                return Some((
                    &unsafe { self.scan.assume_init_ref() }.columns.0,
                    self.row - 1,
                ));
            }
            std::hint::cold_path();
            self.step(writes)?;
        }
    }

    /// Takes the next run of this word, or else the next word, or else the next table.
    #[inline(always)]
    fn step(&mut self, writes: bool) -> Option<()> {
        if self.bits != 0 {
            let first = self.bits.trailing_zeros();
            self.row = self.next_base - 64 + first as usize;
            self.run_end = self.row + (self.bits >> first).trailing_ones() as usize;
            self.bits &= self.bits.wrapping_add(1 << first);
        } else if self.next_base < self.words_end {
            // SAFETY: there are words, so there is a scan, and the base is in its table.
            self.bits = unsafe { self.scan.assume_init_ref().matching(self.next_base) };
            self.next_base += 64;
        } else {
            let &position = self.source.tables.split_off_first()?;
            if let Some(scan) =
                Scan::<A, D, F>::open(self.source.table(position), self.source.ticks)
            {
                if writes {
                    // SAFETY: the columns were just opened.
                    unsafe { D::prepare_writes(&scan.columns.0) };
                }
                (self.row, self.next_base) = (0, 0);
                (self.run_end, self.words_end) = if scan.is_dense {
                    (scan.len, 0)
                } else {
                    (0, scan.len)
                };
                self.scan.write(scan);
            }
        }
        Some(())
    }

    #[inline(always)]
    fn size_hint(&self) -> (usize, Option<usize>) {
        let run = self.run_end - self.row + self.bits.count_ones() as usize;
        let tables = self.source.tables.iter();
        let later: usize = tables
            .map(|&position| self.source.table(position).len())
            .sum();
        (
            run,
            Some(run + self.words_end.saturating_sub(self.next_base) + later),
        )
    }

    #[inline(always)]
    fn fold<B>(
        mut self,
        writes: bool,
        mut folded: B,
        mut f: impl FnMut(B, &D::Columns, usize) -> B,
    ) -> B {
        loop {
            for row in self.row..self.run_end {
                // SAFETY: there is a run, so there is a scan.
                folded = f(
                    folded,
                    &unsafe { self.scan.assume_init_ref() }.columns.0,
                    row,
                );
            }
            self.row = self.run_end;
            while self.bits != 0 {
                let row = self.next_base - 64 + self.bits.trailing_zeros() as usize;
                self.bits &= self.bits - 1;
                // SAFETY: there are bits, so there is a scan.
                folded = f(
                    folded,
                    &unsafe { self.scan.assume_init_ref() }.columns.0,
                    row,
                );
            }
            if self.step(writes).is_none() {
                return folded;
            }
        }
    }
}

/// The iterator of [`Query::iter`].
#[must_use = "iterators are lazy"]
pub struct Iter<'w, 'q, A: ?Sized, D: QueryData<A>, F: QueryFilter<A>> {
    cursor: Cursor<'w, A, D, F>,
    query: PhantomData<&'q &'w ()>,
}

impl<'w, A: ?Sized, D: QueryData<A>, F: QueryFilter<A>> Iter<'w, '_, A, D, F> {
    #[inline(always)]
    pub(super) fn new(cursor: Cursor<'w, A, D, F>) -> Self {
        Self {
            cursor,
            query: PhantomData,
        }
    }
}

/// The iterator of [`Query::iter_mut`].
#[must_use = "iterators are lazy"]
pub struct IterMut<'w, A: ?Sized, D: QueryData<A>, F: QueryFilter<A>> {
    cursor: Cursor<'w, A, D, F>,
}

macro_rules! iterator {
    ($name:ident<$($life:lifetime),*>, $item:ident, $fetch:ident, $writes:literal) => {
        impl<$($life,)* A: ?Sized, D: QueryData<A>, F: QueryFilter<A>> Iterator for $name<$($life,)* A, D, F> {
            type Item = D::$item<$($life),*>;

            #[inline(always)]
            fn next(&mut self) -> Option<Self::Item> {
                let (columns, row) = self.cursor.advance($writes)?;
                // SAFETY: the row matches, comes only once, and the query is borrowed accordingly.
                Some(unsafe { D::$fetch(columns, row) })
            }

            #[inline]
            fn size_hint(&self) -> (usize, Option<usize>) {
                self.cursor.size_hint()
            }

            #[inline]
            fn fold<B, G: FnMut(B, Self::Item) -> B>(self, start: B, mut f: G) -> B {
                self.cursor.fold($writes, start, |folded, columns, row| {
                    // SAFETY: as in `next`.
                    f(folded, unsafe { D::$fetch(columns, row) })
                })
            }
        }

        impl<$($life,)* A: ?Sized, D: QueryData<A>, F: QueryFilter<A>> FusedIterator for $name<$($life,)* A, D, F> {}
    };
}

iterator!(Iter<'w, 'q>, ReadItem, read, false);
iterator!(IterMut<'w>, Item, fetch, true);

impl<'w, A: Archetype + ?Sized, D: QueryData<A>, F: QueryFilter<A>> IntoIterator
    for Query<'w, A, D, F>
{
    type Item = D::Item<'w>;
    type IntoIter = IterMut<'w, A, D, F>;

    #[inline(always)]
    fn into_iter(self) -> Self::IntoIter {
        IterMut {
            cursor: Cursor::new(self.source),
        }
    }
}

impl<'w, 'q, A: Archetype + ?Sized, D: QueryData<A>, F: QueryFilter<A>> IntoIterator
    for &'q Query<'w, A, D, F>
{
    type Item = D::ReadItem<'w, 'q>;
    type IntoIter = Iter<'w, 'q, A, D, F>;

    #[inline(always)]
    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl<'q, A: Archetype + ?Sized, D: QueryData<A>, F: QueryFilter<A>> IntoIterator
    for &'q mut Query<'_, A, D, F>
{
    type Item = D::Item<'q>;
    type IntoIter = IterMut<'q, A, D, F>;

    #[inline(always)]
    fn into_iter(self) -> Self::IntoIter {
        self.iter_mut()
    }
}
