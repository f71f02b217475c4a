//! Giving a row a value, taking it away and moving it, under the contract that [`Column`] states.

use std::ptr;

use super::Column;
use crate::base::{HeldPanic, RawEntity};
use crate::declare::Component;
use crate::storage::Moving;
use crate::storage::access::byte_of;
use crate::storage::buffer::copy_value;
use crate::storage::despawn::PendingDrop;
use crate::storage::logs::Logs;
use crate::storage::plain::swap_value;

/// Each bit of a byte. On x86-64 a load from here takes fewer instructions than a shift.
const BITS: &[u8; 8] = &[1, 2, 4, 8, 16, 32, 64, 128];

impl Column {
    /// The byte that has a row's bit, in an optional column, and that bit alone.
    #[inline(always)]
    unsafe fn bit(&self, row: usize) -> (*mut u8, u8) {
        // SAFETY: an optional column has a bit for each row within capacity.
        let byte = unsafe { self.bits.start::<u8>().add(byte_of(row)) };
        (byte, BITS[row & 7])
    }

    /// Whether a row of an optional column has a value.
    #[inline(always)]
    pub(in crate::storage) unsafe fn has_bit(&self, row: usize) -> bool {
        // SAFETY: the column is optional.
        unsafe {
            let (byte, bit) = self.bit(row);
            *byte & bit != 0
        }
    }

    #[inline(always)]
    unsafe fn flip_bit(&self, row: usize) {
        // SAFETY: the caller passes an optional column.
        unsafe {
            let (byte, bit) = self.bit(row);
            *byte ^= bit;
        }
    }

    #[inline]
    unsafe fn link(&self, row: usize, place: usize) {
        // SAFETY: both are within their buffers' capacity.
        unsafe {
            *self.place_of_row.start::<u32>().add(row) = place as u32;
            *self.row_of_place.start::<u32>().add(place) = row as u32;
        }
    }

    #[inline]
    pub(in crate::storage) unsafe fn set_stamps(&self, row: usize, added: u64, changed: u64) {
        // SAFETY: the caller calls this on tracked columns only, which have stamps for each row.
        unsafe {
            *self.added().add(row) = added;
            *self.changed().add(row) = changed;
        }
        self.last_change.raise(changed);
    }

    /// Gives a row that has no value a place for one, which the caller must fill.
    #[inline]
    pub(in crate::storage) unsafe fn occupy(&self, row: usize, sparse: bool) {
        let place = self.count.get();
        // SAFETY: the shared contract, and `place` is within capacity after growing.
        unsafe {
            if sparse {
                if place == self.row_of_place.capacity() {
                    self.grow_places((2 * place).max(4));
                }
                self.link(row, place);
            }
            if !self.is_required() {
                self.flip_bit(row);
            }
        }
        self.count.set(place + 1);
    }

    /// A sparse column grows while a row is half made, so this must not unwind. With `extern "C"`, to
    /// run out of address space aborts, as it does to run out of memory.
    #[cold]
    unsafe extern "C" fn grow_places(&self, capacity: usize) {
        // SAFETY: the shared contract.
        unsafe {
            self.values.grow(capacity);
            self.row_of_place.grow(capacity);
        }
    }

    /// As `occupy` in a dense optional column, for a row that may have a value already. It has no
    /// branch on that, which a CPU could seldom predict.
    #[inline(always)]
    pub(in crate::storage) unsafe fn occupy_if_vacant(&self, row: usize) {
        // SAFETY: the shared contract.
        unsafe {
            let (byte, bit) = self.bit(row);
            *self.count.as_ptr() += (*byte & bit == 0) as usize;
            *byte |= bit;
        }
    }

    /// Takes a row's value out of an optional or sparse column. The caller owns it, and finds it
    /// at the result until the column next changes.
    #[inline]
    pub(in crate::storage) unsafe fn vacate(&self, row: usize, sparse: bool) -> *mut u8 {
        let last = self.count.get() - 1;
        self.count.set(last);
        // SAFETY: the shared contract; the row has a place, and so does `last`.
        unsafe {
            if !self.is_required() {
                self.flip_bit(row);
            }
            if !sparse {
                return self.values.at(row);
            }
            let place = *self.place_of_row.start::<u32>().add(row) as usize;
            if place != last {
                self.swap_values(place, last);
                self.link(*self.row_of_place.start::<u32>().add(last) as usize, place);
            }
            self.values.at(last)
        }
    }

    /// Gives a value to a row that has none, in an optional column of `T`.
    #[inline(always)]
    pub(in crate::storage) unsafe fn put<T: Component>(
        &self,
        row: usize,
        value: Moving<'_, T>,
        now: u64,
    ) {
        // SAFETY: the shared contract.
        unsafe {
            if T::__SPARSE {
                self.occupy(row, true);
                value.move_to(self.values::<T>().at(row));
            } else {
                self.flip_bit(row);
                *self.count.as_ptr() += 1;
                value.move_to(self.values.start::<T>().add(row));
            }
            if T::__TRACKED {
                self.set_stamps(row, now, now);
            }
        }
    }

    /// As `vacate`, for an optional column of `T`.
    #[inline(always)]
    pub(in crate::storage) unsafe fn take<T: Component>(&self, row: usize) -> *mut T {
        // SAFETY: the shared contract, and the row has a value.
        unsafe {
            if T::__SPARSE {
                return self.vacate(row, true).cast();
            }
            self.forget(row);
            self.values::<T>().at(row)
        }
    }

    /// Leaves a row without the value that it has, in an optional column that is not sparse.
    #[inline(always)]
    unsafe fn forget(&self, row: usize) {
        // SAFETY: the shared contract.
        unsafe {
            self.flip_bit(row);
            *self.count.as_ptr() -= 1;
        }
    }

    /// For a state that a row has just been given: takes away the row's other state of the group if
    /// that needs only to be forgotten, and otherwise returns its column.
    #[inline(always)]
    pub(in crate::storage) unsafe fn forget_other_state(&self, row: usize) -> Option<*const Self> {
        // SAFETY: the shared contract. The ring leads through optional columns, and back to this one.
        unsafe {
            let mut old = &**self.next_state.as_ptr();
            while !old.has_bit(row) {
                old = &**old.next_state.as_ptr();
            }
            if !old.forgettable {
                return Some(old);
            }
            old.forget(row);
        }
        None
    }

    /// Takes the value out of the entity's row, in an optional column, and drops it.
    pub(in crate::storage) unsafe fn discard(
        &self,
        row: usize,
        entity: RawEntity,
        logs: &mut Logs,
        panic: &mut HeldPanic,
    ) {
        // SAFETY: the shared contract, and the row has a value.
        let value = unsafe { self.vacate(row, self.sparse) };
        logs.removed(self.component_index, entity);
        if let Some(drop) = self.drop {
            // SAFETY: no row owns the value any more.
            panic.run(|| unsafe { drop(value) });
        }
    }

    #[inline(always)]
    unsafe fn swap_values(&self, a: usize, b: usize) {
        let size = self.values.element_size();
        // SAFETY: the caller passes two different places within capacity.
        unsafe { swap_value(self.values.at(a), self.values.at(b), size) };
    }

    /// Exchanges all that two different rows have in this column.
    #[inline(always)]
    pub(in crate::storage) unsafe fn swap_rows(&self, a: usize, b: usize) {
        // SAFETY: the shared contract, and only a row with a value has its place read.
        unsafe {
            let (has_a, has_b) = match self.is_required() {
                true => (true, true),
                false => (self.has_bit(a), self.has_bit(b)),
            };
            if has_a != has_b {
                self.flip_bit(a);
                self.flip_bit(b);
            } else if !has_a {
                return;
            }
            if self.sparse {
                let place_of = |row| *self.place_of_row.start::<u32>().add(row) as usize;
                let places = [
                    (b, has_a.then(|| place_of(a))),
                    (a, has_b.then(|| place_of(b))),
                ];
                for (row, place) in places {
                    if let Some(place) = place {
                        self.link(row, place);
                    }
                }
            } else {
                self.swap_values(a, b);
            }
            if self.tracked {
                ptr::swap(self.added().add(a), self.added().add(b));
                ptr::swap(self.changed().add(a), self.changed().add(b));
            }
        }
    }

    /// Copies a value and its stamps from a column of the same component, which may be this one.
    /// The caller must not drop the original.
    pub(in crate::storage) unsafe fn adopt(&self, row: usize, source: &Self, source_row: usize) {
        // SAFETY: the shared contract; the source row has a value, and this row has none.
        unsafe {
            if self.sparse || !self.is_required() {
                self.occupy(row, self.sparse);
            }
            copy_value(
                source.value(source_row),
                self.value(row),
                self.values.element_size(),
            );
            if self.tracked {
                let stamps = (
                    *source.added().add(source_row),
                    *source.changed().add(source_row),
                );
                self.set_stamps(row, stamps.0, stamps.1);
            }
        }
    }

    /// Removes a row by moving the `last` one into it. If the row had a value with drop glue, the
    /// caller owns that, and finds it at the result until the column next changes.
    #[inline(always)]
    pub(in crate::storage) unsafe fn swap_remove(
        &self,
        row: usize,
        last: usize,
    ) -> Option<PendingDrop> {
        // SAFETY: the shared contract, and both rows are in the table.
        unsafe {
            let (had, moves) = if self.is_required() {
                (true, row != last)
            } else {
                (self.has_bit(row), row != last && self.has_bit(last))
            };
            let mut value = self.values.at(row);
            if had && (self.sparse || !self.is_required()) {
                value = self.vacate(row, self.sparse);
            }
            if moves {
                if self.sparse {
                    self.link(row, *self.place_of_row.start::<u32>().add(last) as usize);
                } else if had && self.drop.is_some() {
                    self.swap_values(row, last);
                    value = self.values.at(last);
                } else {
                    copy_value(self.values.at(last), value, self.values.element_size());
                }
                if !self.is_required() {
                    self.flip_bit(last);
                    self.flip_bit(row);
                }
                if self.tracked {
                    *self.added().add(row) = *self.added().add(last);
                    *self.changed().add(row) = *self.changed().add(last);
                }
            }
            let drop = some!(self.drop);
            some_if!(had, PendingDrop { value, drop })
        }
    }

    /// Drops every value of a table of `len` rows. The rows must not be used again.
    pub(in crate::storage) unsafe fn drop_values(&self, len: usize, panic: &mut HeldPanic) {
        let Some(drop) = self.drop else { return };
        for row in 0..len {
            // SAFETY: the row is in the table, and each value is dropped once.
            unsafe {
                if self.presence().has(row) {
                    panic.run(|| drop(self.value(row)));
                }
            }
        }
    }
}
