//! Copying a whole column into an empty one like it, under the contract that [`Column`] states.

use std::mem::{MaybeUninit, needs_drop};
use std::slice;

use super::Column;
use crate::declare::Component;
use crate::storage::Coverage;

/// [`clone_values`] of some type.
pub(in crate::storage) type CloneValues = unsafe fn(&Column, &Column, usize, &mut usize);

impl Column {
    /// Leaves none of the first `len` rows with a value. It drops nothing.
    pub(in crate::storage) unsafe fn forget_rows(&self, len: usize) {
        self.count.set(0);
        if self.is_optional() {
            // SAFETY: an optional column has a bit for each row within capacity.
            unsafe { self.bits.start::<u64>().write_bytes(0, len.div_ceil(64)) };
        }
    }

    /// Copies which of the `len` rows have a value, where that is, and its stamps.
    pub(in crate::storage) unsafe fn copy_all_but_values(&self, source: &Self, len: usize) {
        let count = source.count.get();
        // SAFETY: the shared contract, and the columns have the same buffers in use.
        unsafe {
            if self.sparse {
                if count > self.row_of_place.capacity() {
                    self.values.grow(count.next_power_of_two());
                    self.row_of_place.grow(count.next_power_of_two());
                }
                self.row_of_place.copy_from(&source.row_of_place, count);
                self.place_of_row.copy_from(&source.place_of_row, len);
            }
            if self.is_optional() {
                self.bits.copy_from(&source.bits, len.div_ceil(64));
            }
            if self.tracked {
                self.added.copy_from(&source.added, len);
                self.changed.copy_from(&source.changed, len);
                self.last_change.copy_from(&source.last_change);
            }
        }
        self.count.set(count);
    }
}

/// Clones the values of `len` rows. If `T` has drop glue, `done` counts the rows that are finished,
/// so that the caller can drop just those after a panic.
///
/// # Safety
///
/// Both must be columns of `T`, and `to` must have just had `copy_all_but_values` from `from`.
pub(in crate::storage) unsafe fn clone_values<T: Component + Clone>(
    from: &Column,
    to: &Column,
    len: usize,
    done: &mut usize,
) {
    let (source, target) = (from.values::<T>(), to.values::<T>());
    let presence = from.presence_among(len);
    // SAFETY: only places that hold a value are read, and `to` has room at the same places.
    unsafe {
        if !needs_drop::<T>() && (T::__SPARSE || presence.coverage == Coverage::All) {
            let count = if T::__SPARSE { from.count.get() } else { len };
            return clone_run(source.start, target.start, count);
        }
        for first in (0..len).step_by(64) {
            let mut bits = presence.word(first / 64) & u64::MAX >> (first + 64).saturating_sub(len);
            if !needs_drop::<T>() && bits == u64::MAX {
                clone_run(source.at(first), target.at(first), 64);
                continue;
            }
            while bits != 0 {
                let row = first + bits.trailing_zeros() as usize;
                bits &= bits - 1;
                clone_run(source.at(row), target.at(row), 1);
                if needs_drop::<T>() {
                    *done = row + 1;
                }
            }
        }
    }
}

/// For plain data this is a `memcpy`.
#[inline(always)]
unsafe fn clone_run<T: Clone>(from: *const T, to: *mut T, count: usize) {
    // SAFETY: the caller passes `count` values, and room for as many in another buffer.
    unsafe {
        slice::from_raw_parts_mut(to.cast::<MaybeUninit<T>>(), count)
            .write_clone_of_slice(slice::from_raw_parts(from, count));
    }
}
