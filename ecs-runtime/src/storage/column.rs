//! One component's values in one table.

use std::cell::Cell;
use std::hint::select_unpredictable;
use std::ptr;

use super::ChangeMark;
use super::buffer::{Buffer, ValueType, copy_value};
use crate::Component;
use crate::descriptor::ComponentDesc;
use crate::type_index::COMPONENTS;
use crate::unwind::HeldPanic;

/// Which rows of a table have, or match, something. `min` is "and", and `max` is "or".
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Coverage {
    None,
    Some,
    All,
}

/// A column's presence bits, good until the table's structure changes.
#[derive(Clone, Copy)]
pub struct Presence {
    pub(crate) coverage: Coverage,
    words: *const u64,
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
    #[inline]
    pub(crate) unsafe fn has(self, row: usize) -> bool {
        self.coverage == Coverage::All
            || self.coverage == Coverage::Some
                // SAFETY: only an optional column covers some rows, and it has a bit for each.
                && u32::from(unsafe { *self.words.cast::<u8>().add(byte_of(row)) }) & 1 << (row % 8) != 0
    }
}

/// Where a row's bit is among the words. Single rows are reached by the byte, so that changes to
/// neighbouring rows seldom wait for each other's stores.
#[inline]
fn byte_of(row: usize) -> usize {
    if cfg!(target_endian = "little") {
        row / 8
    } else {
        (row / 8) ^ 7
    }
}

/// A column's values, good until the table's structure changes.
pub struct Values<T> {
    pub(crate) start: *mut T,
    places: *const u32,
}

impl<T> Clone for Values<T> {
    #[inline(always)]
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Values<T> {}

impl<T: Component> Values<T> {
    #[inline]
    pub(super) fn dense(start: *mut T) -> Self {
        Self {
            start,
            places: ptr::null(),
        }
    }

    /// # Safety
    ///
    /// The row must have the component or, in a column that is not sparse, be within capacity.
    #[inline(always)]
    pub(crate) unsafe fn at(self, row: usize) -> *mut T {
        // SAFETY: such a row has a place in the buffer.
        unsafe {
            let place = if T::__SPARSE {
                *self.places.add(row) as usize
            } else {
                row
            };
            std::hint::assert_unchecked(!self.start.is_null());
            let value = self.start.add(place);
            // An `Option` of a reference to it then needs no test.
            std::hint::assert_unchecked(!value.is_null());
            value
        }
    }
}

/// Values by row, or for a sparse component packed in no order.
///
/// The `unsafe` methods that change a column share a contract: the caller has the storage
/// exclusively, the column is not the absent one, and rows are within the table's capacity.
pub struct Column {
    values: Buffer,
    /// `All` for a required component, `Some` for an optional one, `None` for an undeclared one.
    declared: Coverage,
    /// Required, not sparse, untracked and without drop glue: removing a row is a copy.
    plain: bool,
    tracked: bool,
    sparse: bool,
    drop: Option<unsafe fn(*mut u8)>,
    bits: Buffer,
    /// How many rows have a value, if the column is optional or sparse.
    count: Cell<usize>,
    added: Buffer,
    changed: Buffer,
    last_change: ChangeMark,
    place_of_row: Buffer,
    row_of_place: Buffer,
    component_index: usize,
    name: &'static str,
}

impl Column {
    pub(super) fn new(component: &ComponentDesc, required: bool) -> Self {
        let (tracked, sparse) = (component.tracked, component.sparse);
        let mut column = Self::undeclared(component.value);
        column.declared = if required {
            Coverage::All
        } else {
            Coverage::Some
        };
        column.plain = required && !tracked && !sparse && column.drop.is_none();
        column.tracked = tracked;
        column.sparse = sparse;
        column.component_index = (component.index)().assign(&COMPONENTS);
        column.name = component.ty.name;
        column
    }

    const fn undeclared(value: ValueType) -> Self {
        Self {
            values: Buffer::new(value.layout),
            declared: Coverage::None,
            plain: false,
            tracked: false,
            sparse: false,
            drop: value.drop,
            bits: Buffer::of::<u64>(),
            count: Cell::new(0),
            added: Buffer::of::<u64>(),
            changed: Buffer::of::<u64>(),
            last_change: ChangeMark::new(),
            place_of_row: Buffer::of::<u32>(),
            row_of_place: Buffer::of::<u32>(),
            component_index: 0,
            name: "",
        }
    }

    /// Stands for every component that a table lacks, so that a lookup cannot fail.
    #[inline]
    pub(super) fn absent() -> &'static Self {
        struct Absent(Column);
        // SAFETY: nothing writes the `Cell`s of a column that is not declared.
        unsafe impl Sync for Absent {}
        static ABSENT: Absent = Absent(Column::undeclared(ValueType::of::<()>()));
        &ABSENT.0
    }

    #[inline]
    pub(super) fn is_declared(&self) -> bool {
        self.declared != Coverage::None
    }

    #[inline]
    pub(super) fn is_required(&self) -> bool {
        self.declared == Coverage::All
    }

    #[inline]
    pub(super) fn is_optional(&self) -> bool {
        self.declared == Coverage::Some
    }

    pub(super) fn is_plain(&self) -> bool {
        self.plain
    }

    #[inline]
    pub(super) fn is_tracked(&self) -> bool {
        self.tracked
    }

    #[inline]
    pub(super) fn component_index(&self) -> usize {
        self.component_index
    }

    pub(super) fn name(&self) -> &'static str {
        self.name
    }

    #[inline]
    pub(crate) fn presence(&self) -> Presence {
        Presence {
            coverage: self.declared,
            words: self.bits.start(),
        }
    }

    /// As `presence`, but an optional that all `len` rows have, or none has, needs no bits read.
    #[inline]
    pub(crate) fn presence_among(&self, len: usize) -> Presence {
        let mut presence = self.presence();
        if presence.coverage == Coverage::Some {
            presence.coverage = match self.count.get() {
                0 => Coverage::None,
                count if count == len => Coverage::All,
                _ => Coverage::Some,
            };
        }
        presence
    }

    #[inline]
    pub(crate) fn values<T: Component>(&self) -> Values<T> {
        Values {
            start: self.values.start(),
            places: self.place_of_row.start(),
        }
    }

    /// Where the values start, if the column is required and not sparse; else null.
    pub(super) fn required_start(&self) -> *mut u8 {
        if self.is_required() && !self.sparse {
            self.values.start()
        } else {
            ptr::null_mut()
        }
    }

    /// By row, where a tracked component is present.
    #[inline]
    pub(crate) fn added(&self) -> *mut u64 {
        self.added.start()
    }

    /// By row, where a tracked component is present.
    #[inline]
    pub(crate) fn changed(&self) -> *mut u64 {
        self.changed.start()
    }

    #[inline]
    pub(crate) fn last_change(&self) -> &ChangeMark {
        &self.last_change
    }

    pub(super) unsafe fn grow(&self, capacity: usize) {
        // SAFETY: with the storage borrowed exclusively, no pointer into a buffer is alive.
        unsafe {
            let by_row = if self.sparse {
                &self.place_of_row
            } else {
                &self.values
            };

            if !self.is_required() {
                self.bits.grow_zeroed(capacity.div_ceil(64));
            }
            if self.tracked {
                self.added.grow_zeroed(capacity);
                self.changed.grow_zeroed(capacity);
            }
            // Last, so that no panic comes between this and the table noting the new start.
            by_row.grow(capacity);
        }
    }

    /// The row must have a value.
    #[inline]
    unsafe fn value(&self, row: usize) -> *mut u8 {
        if self.sparse {
            // SAFETY: a row with a value has a place.
            self.values
                .at(unsafe { *self.place_of_row.start::<u32>().add(row) } as usize)
        } else {
            self.values.at(row)
        }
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
    pub(super) unsafe fn set_stamps(&self, row: usize, added: u64, changed: u64) {
        // SAFETY: the caller calls this on tracked columns only, which have stamps for each row.
        unsafe {
            *self.added().add(row) = added;
            *self.changed().add(row) = changed;
        }
        self.last_change.raise(changed);
    }

    /// Gives a row that has no value a place for one, which the caller must fill.
    #[inline]
    pub(super) unsafe fn occupy(&self, row: usize, sparse: bool) {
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
    pub(super) unsafe fn vacate(&self, row: usize, sparse: bool) -> *mut u8 {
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

    #[inline]
    unsafe fn swap_values(&self, a: usize, b: usize) {
        let size = self.values.element_size();
        // SAFETY: the caller passes two different places within capacity.
        unsafe { ptr::swap_nonoverlapping(self.values.at(a), self.values.at(b), size) };
    }

    /// Copies a value and its stamps from a column of the same component, which may be this one.
    /// The caller must not drop the original.
    pub(super) unsafe fn adopt(&self, row: usize, source: &Self, source_row: usize) {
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
    pub(super) unsafe fn swap_remove(
        &self,
        row: usize,
        last: usize,
    ) -> Option<super::change::Doomed> {
        // SAFETY: the shared contract, and both rows are in the table.
        unsafe {
            if self.plain {
                self.copy_row(last, row);
                return None;
            }
            let value = self.swap_remove_in_full(row, last)?;
            Some(super::change::Doomed {
                value,
                drop: self.drop?,
            })
        }
    }

    /// All that `swap_remove` does to a plain column.
    #[inline(always)]
    pub(super) unsafe fn copy_row(&self, from: usize, to: usize) {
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

    /// Drops every value of a table of `len` rows. The column must not be used again.
    pub(super) unsafe fn drop_values(&self, len: usize, panic: &mut HeldPanic) {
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
