//! Moving a row in those columns of a table where that is only a copy of bytes.
//!
//! The columns are sorted by the size of their values. Each common size then has a loop of its own
//! with a fixed move in it, where one loop would have to choose a move for every column.

use std::cell::Cell;
use std::mem::MaybeUninit;
use std::ptr;

use super::Column;
use super::buffer::{Buffer, copy_value};
use crate::base::OPTIMISED;

type Bytes<const N: usize> = MaybeUninit<[u8; N]>;

/// The sizes that have a loop: one to four 32-bit numbers.
const SIZES: [usize; 4] = [4, 8, 12, 16];

/// The values of a table's plain columns. The last entry has the size 0, and ends each loop.
pub(super) struct PlainColumns(Box<[Entry]>);

struct Entry {
    size: usize,
    /// That of `values`, which saves each move a load.
    start: Cell<*mut u8>,
    values: *const Buffer,
}

impl PlainColumns {
    pub fn new(columns: &[Column]) -> Self {
        let buffers = columns.iter().filter_map(Column::plain_values);
        let entries = buffers.map(|values| Entry {
            size: values.element_size(),
            start: Cell::new(values.start()),
            values,
        });
        let mut entries = Vec::from_iter(entries.filter(|entry| entry.size != 0));
        entries.sort_by_key(|entry| (!SIZES.contains(&entry.size), entry.size));
        entries.push(Entry {
            size: 0,
            start: Cell::new(ptr::null_mut()),
            values: ptr::null(),
        });
        Self(entries.into())
    }

    /// The table calls this as soon as a column has moved its values.
    pub fn follow(&self, values: &Buffer) {
        if let Some(entry) = self.0.iter().find(|entry| ptr::eq(entry.values, values)) {
            entry.start.set(values.start());
        }
    }

    /// Gives the row `to` the values of the row `from`, and with `SWAP` the reverse too.
    ///
    /// # Safety
    ///
    /// The columns must be held exclusively, and each that has grown must have been followed. Both rows
    /// must be within their capacity, and with `SWAP` they must differ.
    #[inline(always)]
    pub unsafe fn move_row<const SWAP: bool>(&self, from: usize, to: usize) {
        let mut entry = &raw const *self.0 as *const Entry;
        // SAFETY: no loop passes the last entry, and each other leads to values of its size.
        unsafe {
            macro_rules! each_of_size {
                ($($nth:literal)*) => {$(
                    if (*entry).size == const { SIZES[$nth] } {
                        loop {
                            move_value::<{ SIZES[$nth] }, SWAP>((*entry).start.get(), from, to);
                            entry = entry.add(1);
                            if (*entry).size != const { SIZES[$nth] } {
                                break;
                            }
                        }
                    }
                )*};
            }
            each_of_size!(0 1 2 3);
            if (*entry).size != 0 {
                move_other_sizes::<SWAP>(entry, from, to);
            }
        }
    }
}

/// # Safety
///
/// As for `move_row`, in values of `N` bytes that begin at `start`.
#[inline(always)]
unsafe fn move_value<const N: usize, const SWAP: bool>(start: *mut u8, from: usize, to: usize) {
    // SAFETY: the caller's promise.
    unsafe {
        let start = start as *mut Bytes<N>;
        if SWAP && OPTIMISED {
            // Twelve bytes in a variable would go by way of the stack.
            ptr::swap_nonoverlapping(start.add(from), start.add(to), 1);
        } else if SWAP {
            (*start.add(from), *start.add(to)) = (*start.add(to), *start.add(from));
        } else {
            *start.add(to) = *start.add(from);
        }
    }
}

/// # Safety
///
/// As for `move_row`, and the entry must be one of a [`PlainColumns`].
#[inline(never)]
unsafe fn move_other_sizes<const SWAP: bool>(mut entry: *const Entry, from: usize, to: usize) {
    // SAFETY: as in `move_row`.
    unsafe {
        while (*entry).size != 0 {
            let (start, size) = ((*entry).start.get(), (*entry).size);
            let (from, to) = (start.add(from * size), start.add(to * size));
            if SWAP {
                swap_value(from, to, size);
            } else {
                copy_value(from, to, size);
            }
            entry = entry.add(1);
        }
    }
}

/// Exchanges two values, in the manner of [`copy_value`].
///
/// # Safety
///
/// Both must be valid for `size` bytes, and be disjoint.
#[inline(always)]
pub(super) unsafe fn swap_value(a: *mut u8, b: *mut u8, size: usize) {
    /// Covers any size from `N` to `2 * N`. The two ends may overlap, so all is read first.
    #[inline(always)]
    unsafe fn ends<const N: usize>(a: *mut u8, b: *mut u8, size: usize) {
        // SAFETY: `N <= size`, so all four are in bounds, and `Bytes` needs no alignment.
        unsafe {
            let (head_a, tail_a) = (a as *mut Bytes<N>, a.add(size - N) as *mut Bytes<N>);
            let (head_b, tail_b) = (b as *mut Bytes<N>, b.add(size - N) as *mut Bytes<N>);
            (*head_a, *tail_a, *head_b, *tail_b) = (*head_b, *tail_b, *head_a, *tail_a);
        }
    }
    // SAFETY: each arm stays within `size` bytes.
    unsafe {
        match size {
            0 => {}
            4..=7 => ends::<4>(a, b, size),
            8..=16 => ends::<8>(a, b, size),
            17..=32 => ends::<16>(a, b, size),
            _ => ptr::swap_nonoverlapping(a, b, size),
        }
    }
}
