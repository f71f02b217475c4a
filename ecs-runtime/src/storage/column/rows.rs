//! Giving a row a value, taking it away and moving it, under the contract that [`Column`] states.

use std::ptr;

use super::Column;
use crate::base::{HeldPanic, RawEntity};
use crate::storage::access::byte_of;
use crate::storage::buffer::copy_value;
use crate::storage::change::PendingDrop;
use crate::storage::logs::Logs;

impl Column {
    /// Whether a row of an optional column has a value.
    #[inline(always)]
    pub(in crate::storage) unsafe fn has_bit(&self, row: usize) -> bool {
        // SAFETY: an optional column has a bit for each row within capacity.
        u32::from(unsafe { *self.bits.start::<u8>().add(byte_of(row)) }) & 1 << (row % 8) != 0
    }

    #[inline]
    unsafe fn set_bit(&self, row: usize, present: bool) {
        // SAFETY: an optional column has a bit for each row within capacity.
        let byte = unsafe { &mut *self.bits.start::<u8>().add(byte_of(row)) };
        *byte = *byte & !(1 << (row % 8)) | u8::from(present) << (row % 8);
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
                    self.values.grow((2 * place).max(4));
                    self.row_of_place.grow((2 * place).max(4));
                }
                self.link(row, place);
            }
            if !self.is_required() {
                self.set_bit(row, true);
            }
        }
        self.count.set(place + 1);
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
                self.set_bit(row, false);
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

    /// Gives a row that has no value the one at `value`, which the caller must not drop.
    pub(in crate::storage) unsafe fn put(&self, row: usize, value: *const u8, now: u64) {
        // SAFETY: the shared contract; the column is optional, and the value is of its type.
        unsafe {
            self.occupy(row, self.sparse);
            ptr::copy_nonoverlapping(value, self.value(row), self.values.element_size());
            if self.tracked {
                self.set_stamps(row, now, now);
            }
        }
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

    #[inline]
    unsafe fn swap_values(&self, a: usize, b: usize) {
        let size = self.values.element_size();
        // SAFETY: the caller passes two different places within capacity.
        unsafe { ptr::swap_nonoverlapping(self.values.at(a), self.values.at(b), size) };
    }

    /// Exchanges all that two different rows have in this column.
    #[inline]
    pub(in crate::storage) unsafe fn swap_rows(&self, a: usize, b: usize) {
        // SAFETY: the shared contract, and only a row with a value has its place read.
        unsafe {
            let (has_a, has_b) = (self.presence().has(a), self.presence().has(b));
            if has_a != has_b {
                self.set_bit(a, has_b);
                self.set_bit(b, has_a);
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
            if self.plain {
                self.copy_row(last, row);
                return None;
            }
            let value = self.swap_remove_in_full(row, last)?;
            Some(PendingDrop {
                value,
                drop: self.drop?,
            })
        }
    }

    /// All that `swap_remove` does to a plain column.
    #[inline(always)]
    pub(in crate::storage) unsafe fn copy_row(&self, from: usize, to: usize) {
        let values = &self.values;
        // SAFETY: the shared contract, and the column is not sparse.
        unsafe { copy_value(values.at(from), values.at(to), values.element_size()) };
    }

    unsafe fn swap_remove_in_full(&self, row: usize, last: usize) -> Option<*mut u8> {
        // SAFETY: as in `swap_remove`.
        unsafe {
            let presence = self.presence();
            let (had, moves) = (presence.has(row), row != last && presence.has(last));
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
                    self.set_bit(last, false);
                    self.set_bit(row, true);
                }
                if self.tracked {
                    *self.added().add(row) = *self.added().add(last);
                    *self.changed().add(row) = *self.changed().add(last);
                }
            }
            had.then_some(value)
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
