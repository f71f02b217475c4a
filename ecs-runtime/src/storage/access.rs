//! Pointers into a column, which queries and lookups keep while they work.

use std::hint::select_unpredictable;
use std::ptr;

use crate::base::OPTIMISED;
use crate::declare::Component;

/// Which rows of a table have, or match, something.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Coverage {
    None,
    Some,
    All,
}

impl Coverage {
    #[inline(always)]
    pub(crate) fn and(self, other: Self) -> Self {
        if (other as u8) < self as u8 {
            other
        } else {
            self
        }
    }

    #[inline(always)]
    pub(crate) fn or(self, other: Self) -> Self {
        if other as u8 > self as u8 {
            other
        } else {
            self
        }
    }
}

/// A column's presence bits, good until the table's structure changes.
#[derive(Clone, Copy)]
pub struct Presence {
    pub(crate) coverage: Coverage,
    pub(super) words: *const u64,
}

impl Presence {
    pub(crate) const ALL: Self = Self {
        coverage: Coverage::All,
        words: ptr::null(),
    };

    /// The bits of rows `64 * word..`. Those past the table's end are arbitrary.
    ///
    /// # Safety
    ///
    /// The word's first row must be in the table.
    #[inline]
    pub(crate) unsafe fn word(self, word: usize) -> u64 {
        // Without a branch, which a loop over words would otherwise take for each term.
        static UNIFORM: [u64; 2] = [0, !0];
        let uniform = &raw const UNIFORM[usize::from(self.coverage == Coverage::All)];
        let has_bits = self.coverage == Coverage::Some;
        let words = select_unpredictable(has_bits, self.words, uniform);
        // SAFETY: only an optional column covers some rows, and it has a bit for each.
        unsafe { *words.add(word & usize::from(has_bits).wrapping_neg()) }
    }

    /// # Safety
    ///
    /// The row must be in the table.
    #[inline(always)]
    pub(crate) unsafe fn has(self, row: usize) -> bool {
        matches!(self.coverage, Coverage::All)
            || matches!(self.coverage, Coverage::Some)
                // SAFETY: only an optional column covers some rows, and it has a bit for each.
                && unsafe { *self.words.cast::<u8>().add(byte_of(row)) } as u32 & 1 << (row % 8) != 0
    }
}

/// Where a row's bit is among the words. Single rows are reached by the byte, so that changes to
/// neighbouring rows seldom wait for each other's stores.
#[inline(always)]
pub(super) fn byte_of(row: usize) -> usize {
    if cfg!(target_endian = "little") {
        row / 8
    } else {
        (row / 8) ^ 7
    }
}

/// A column's values, good until the table's structure changes.
pub struct Values<T> {
    pub(crate) start: *mut T,
    pub(super) places: *const u32,
}

impl<T> Clone for Values<T> {
    #[inline(always)]
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Values<T> {}

impl<T: Component> Values<T> {
    #[inline(always)]
    pub(crate) fn dense(start: *mut T) -> Self {
        Self {
            start,
            places: ptr::null(),
        }
    }

    /// # Safety
    ///
    /// The row must have the component or, in a column that is not sparse, be within capacity.
    #[inline(always)]
    pub(crate) unsafe fn at(&self, mut row: usize) -> *mut T {
        // SAFETY: such a row has a place in the buffer.
        unsafe {
            if T::__SPARSE {
                row = *self.places.add(row) as usize;
            }
            if OPTIMISED {
                // An `Option` of a reference to it then needs no test.
                std::hint::assert_unchecked(!self.start.is_null());
                std::hint::assert_unchecked(!self.start.add(row).is_null());
            }
            self.start.add(row)
        }
    }
}
