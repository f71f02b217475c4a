//! One component's values in one table.

mod copy;
mod rows;

use std::cell::Cell;
use std::ptr;

pub(super) use self::copy::{CloneValues, clone_values};
use super::ChangeMark;
use super::access::{Coverage, Presence, Values};
use super::buffer::Buffer;
use crate::base::ValueType;
use crate::declare::{Component, ComponentData, ComponentDesc, MemberDesc};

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
    /// An optional that is no state and is not packed.
    independent: bool,
    /// Not sparse, untracked, not indexed and without drop glue: to lose a value is to forget it.
    forgettable: bool,
    packed: bool,
    indexed: bool,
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
    /// The next state of its group, in a ring. Null for any other member.
    next_state: Cell<*const Self>,
    /// `None` for the absent column.
    member: Option<&'static MemberDesc>,
}

impl Column {
    pub(super) fn new(member: &'static MemberDesc) -> Self {
        let (component, required) = (member.component, member.required);
        let (tracked, sparse) = (component.tracked, component.sparse);
        let data = ComponentData::of(component);
        let mut column = Self::undeclared(data.value);
        column.declared = if required {
            Coverage::All
        } else {
            Coverage::Some
        };
        column.plain = required && !tracked && !sparse && column.drop.is_none();
        column.independent = !required && member.one_of.is_empty();
        column.tracked = tracked;
        column.sparse = sparse;
        column.component_index = data.assign_index();
        column.indexed = data.indexed.is_some();
        column.forgettable = !tracked && !sparse && !column.indexed && column.drop.is_none();
        column.member = Some(member);
        column
    }

    const fn undeclared(value: ValueType) -> Self {
        Self {
            values: Buffer::new(value.layout),
            declared: Coverage::None,
            plain: false,
            independent: false,
            forgettable: false,
            packed: false,
            indexed: false,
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
            next_state: Cell::new(ptr::null()),
            member: None,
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

    #[inline(always)]
    pub(super) fn is_declared(&self) -> bool {
        !matches!(self.declared, Coverage::None)
    }

    #[inline(always)]
    pub(super) fn is_required(&self) -> bool {
        matches!(self.declared, Coverage::All)
    }

    #[inline(always)]
    pub(super) fn is_optional(&self) -> bool {
        matches!(self.declared, Coverage::Some)
    }

    /// A state is an optional too.
    #[inline]
    pub(super) fn is_state(&self) -> bool {
        !self.next_state.get().is_null()
    }

    /// Whether it is an optional whose coming and going concerns no other column.
    #[inline(always)]
    pub(super) fn is_independent(&self) -> bool {
        self.independent
    }

    /// Whether the table's rows are sorted by this optional, or by the group of this state.
    #[inline(always)]
    pub(super) fn is_packed(&self) -> bool {
        self.packed
    }

    pub(super) fn pack(&mut self) {
        (self.packed, self.independent) = (true, false);
    }

    /// How many rows have a value, if the column is optional or sparse.
    #[inline(always)]
    pub(super) fn count(&self) -> usize {
        self.count.get()
    }

    #[inline]
    pub(super) fn is_indexed(&self) -> bool {
        self.indexed
    }

    /// The states of a group must come to form a ring, in the order of their addresses, and stay
    /// where they are from now on.
    pub(super) unsafe fn set_next_state(&self, next: &Self) {
        self.next_state.set(next);
    }

    /// The other states of its group. None, if it is no state.
    #[inline]
    pub(super) fn other_states(&self) -> impl Iterator<Item = &Self> {
        // SAFETY: the ring leads only to columns of the same table.
        let next = |column: &&Self| unsafe { column.next_state.get().as_ref() };
        std::iter::successors(next(&self), next).take_while(|&other| !ptr::eq(other, self))
    }

    /// True of one state in each group.
    #[inline]
    pub(super) fn closes_ring(&self) -> bool {
        self.is_state() && self.next_state.get() <= self
    }

    pub(super) fn is_plain(&self) -> bool {
        self.plain
    }

    /// The values, if the column is plain.
    pub(super) fn plain_values(&self) -> Option<&Buffer> {
        self.plain.then_some(&self.values)
    }

    #[inline]
    pub(super) fn is_tracked(&self) -> bool {
        self.tracked
    }

    #[inline]
    pub(super) fn component_index(&self) -> usize {
        self.component_index
    }

    pub(super) fn member(&self) -> &'static MemberDesc {
        self.member.expect("the column is declared")
    }

    pub(super) fn component(&self) -> &'static ComponentDesc {
        self.member().component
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

    /// Where the value of a row is. The row must have one.
    #[inline]
    pub(super) unsafe fn value(&self, row: usize) -> *mut u8 {
        if self.sparse {
            // SAFETY: a row with a value has a place.
            self.values
                .at(unsafe { *self.place_of_row.start::<u32>().add(row) } as usize)
        } else {
            self.values.at(row)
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
}
