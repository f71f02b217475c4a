//! The entities of one concrete archetype.

use std::cell::Cell;
use std::mem::MaybeUninit;
use std::{ptr, slice};

use contracts_model::limits;

use super::buffer::Buffer;
use super::last_bundle::LastBundle;
use super::plain::PlainColumns;
use super::slots::too_many_entities;
use super::{Column, Slots, Values};
use crate::base::{RawEntity, at_or_default};
use crate::declare::{
    Archetype, ArchetypeData, ArchetypeDesc, Component, ComponentData, EntityError,
};

/// The `unsafe` methods that change a table need the storage exclusively.
// Its size is then a power of two, and finding a table by its position is one shift.
#[repr(C, align(128))]
pub struct Table {
    len: Cell<usize>,
    /// Its capacity is the table's.
    entities: Buffer,
    /// A spawn into a row below this has nothing to do but write it. It is the capacity, or 0 in a
    /// watched table, so that other tables pay no test for being unwatched.
    open_rows: Cell<usize>,
    archetype_index: u32,
    tracks_changes: bool,
    is_plain: Cell<bool>,
    is_watched: Cell<bool>,
    pub(super) last_bundle: LastBundle,
    /// By component index. They point into `columns`, or to the absent column.
    by_component: Box<[*const Column]>,
    /// By component index: where the values of a required, dense column start; else null. The hot
    /// paths take this way, which is one dependent load shorter than that through the column.
    required_starts: Box<[Cell<*mut u8>]>,
    /// By archetype index: whether this table is, or extends, it.
    is_under: Box<[bool]>,
    /// Owned, as by a `Box`. Moving a real one would end the pointers into it.
    columns: *mut [Column],
    archetype: &'static ArchetypeDesc,
    /// The packed columns, in the order of their runs. They point into `columns`.
    packed: Box<[*const Column]>,
    plain: PlainColumns,
    /// The columns that are not plain, with their positions. They point into `columns`.
    others: Box<[(usize, *const Column)]>,
}

const _: () = assert!(size_of::<Table>().is_power_of_two());

impl Drop for Table {
    fn drop(&mut self) {
        // SAFETY: `new` leaked this box, and nothing uses the columns again.
        drop(unsafe { Box::from_raw(self.columns) });
    }
}

impl Table {
    pub(super) fn new(archetype: &'static ArchetypeDesc) -> Self {
        let mut is_under = Vec::new();
        let mut columns: Vec<Column> = Vec::new();
        // Each with its group, which is the declaring archetype and a name, and its column.
        let mut states = Vec::new();
        for (owner, ancestor) in archetype.lineage().into_iter().enumerate() {
            *at_or_default(&mut is_under, ArchetypeData::assign_index(ancestor)) = true;
            for member in ancestor.members {
                let new = Column::new(member);
                let same = |old: &Column| old.component_index() == new.component_index();
                if !columns.iter().any(same) {
                    if !member.one_of.is_empty() {
                        states.push(((owner, member.one_of), columns.len()));
                    }
                    columns.push(new);
                }
            }
        }
        if let Some(packed) = archetype.packed {
            let index = ComponentData::of(packed.member.component).assign_index();
            let at = columns
                .iter()
                .position(|column| column.component_index() == index && column.is_optional());
            let at = at.expect("the packed member is an optional");
            columns[at].pack();
            if let Some((group, _)) = states.iter().find(|state| state.1 == at) {
                let others = states.iter().filter(|other| other.0 == *group);
                others.for_each(|state| columns[state.1].pack());
            }
        }
        let owned = Box::into_raw(columns.into_boxed_slice());
        // SAFETY: the box lives, in one place, until the table is dropped.
        let columns = unsafe { &*owned };
        let width = columns
            .iter()
            .map(|column| column.component_index() + 1)
            .max();
        let mut by_component = vec![ptr::from_ref(Column::absent()); width.unwrap_or(0)];
        let required_starts = vec![Cell::new(ptr::null_mut()); by_component.len()];
        for column in columns {
            by_component[column.component_index()] = column;
            required_starts[column.component_index()].set(column.required_start());
        }
        for (at, (group, column)) in states.iter().enumerate() {
            let mut around = states[at + 1..].iter().chain(&states);
            let (_, next) = around
                .find(|other| other.0 == *group)
                .expect("it finds itself");
            // SAFETY: as above.
            unsafe { columns[*column].set_next_state(&columns[*next]) };
        }
        let packed = columns.iter().filter(|column| column.is_packed());
        let others = columns
            .iter()
            .enumerate()
            .filter(|(_, column)| !column.is_plain());
        Self {
            plain: PlainColumns::new(columns),
            others: others
                .map(|(at, column)| (at, ptr::from_ref(column)))
                .collect(),
            len: Cell::new(0),
            open_rows: Cell::new(0),
            is_watched: Cell::new(archetype.packed.is_some()),
            packed: packed.map(ptr::from_ref).collect(),
            entities: Buffer::of::<RawEntity>(),
            last_bundle: LastBundle::new(),
            by_component: by_component.into(),
            required_starts: required_starts.into(),
            is_under: is_under.into(),
            is_plain: Cell::new(columns.iter().all(Column::is_plain)),
            tracks_changes: columns.iter().any(Column::is_tracked),
            columns: owned,
            archetype_index: ArchetypeData::assign_index(archetype) as u32,
            archetype,
        }
    }

    #[inline(always)]
    pub(crate) fn len(&self) -> usize {
        self.len.get()
    }

    #[inline]
    pub(super) fn capacity(&self) -> usize {
        self.entities.capacity()
    }

    pub(crate) fn name(&self) -> &'static str {
        self.archetype.ty.name
    }

    #[inline]
    pub(super) fn tracks_changes(&self) -> bool {
        self.tracks_changes
    }

    /// Whether removing a row is only a copy in each column.
    #[inline(always)]
    pub(super) fn is_plain(&self) -> bool {
        self.is_plain.get()
    }

    #[inline(always)]
    pub(super) fn open_rows(&self) -> usize {
        self.open_rows.get()
    }

    /// Whether a change to its rows has consequences: see [`watched`](super::watched).
    #[inline]
    pub(super) fn is_watched(&self) -> bool {
        self.is_watched.get()
    }

    /// The caller has the storage exclusively.
    pub(super) fn watch(&self) {
        self.is_watched.set(true);
        self.is_plain.set(false);
        self.open_rows.set(0);
    }

    pub(super) fn has_states(&self) -> bool {
        self.archetype.flat.has_states
    }

    /// Fails unless a row that `has` these columns is in exactly one state of each group.
    pub(super) fn check_states(&self, has: impl Fn(&Column) -> bool) -> Result<(), EntityError> {
        for state in self.columns().iter().filter(|column| column.closes_ring()) {
            let (archetype, group) = (self.name(), state.member().one_of);
            match state
                .other_states()
                .chain([state])
                .filter(|&state| has(state))
                .count()
            {
                0 => return Err(EntityError::NoState { archetype, group }),
                1 => {}
                _ => return Err(EntityError::TwoStates { archetype, group }),
            }
        }
        Ok(())
    }

    /// Whether the table is, or extends, the archetype with this index. `None` is any.
    #[inline]
    pub(super) fn is_under(&self, archetype: Option<usize>) -> bool {
        archetype.is_none_or(|index| self.is_under.get(index) == Some(&true))
    }

    /// The indexes of the archetypes that this table is, or extends.
    pub(super) fn lineage(&self) -> impl Iterator<Item = usize> {
        (0..self.is_under.len()).filter(|&index| self.is_under[index])
    }

    #[inline(always)]
    pub(crate) fn is<A: Archetype + ?Sized>(&self) -> bool {
        A::__ANY || self.is_exactly::<A>() || self.is_under.get(A::__index().get()) == Some(&true)
    }

    #[inline(always)]
    pub(crate) fn is_exactly<A: Archetype + ?Sized>(&self) -> bool {
        self.archetype_index as usize == A::__index().get()
    }

    pub(super) fn archetype_index(&self) -> usize {
        self.archetype_index as usize
    }

    /// Whether the two are of one archetype, and so have the same columns.
    pub(super) fn is_like(&self, other: &Self) -> bool {
        self.archetype_index == other.archetype_index
    }

    #[inline]
    pub(super) fn columns(&self) -> &[Column] {
        // SAFETY: the table owns them.
        unsafe { &*self.columns }
    }

    /// The optional or the states that the rows are sorted by, in the order of their runs.
    #[inline(always)]
    pub(super) fn packed_columns(&self) -> &[&Column] {
        // SAFETY: the pointers lead into `self.columns`, and have the layout of references.
        unsafe { &*(&raw const *self.packed as *const [&Column]) }
    }

    /// The columns in which moving a row is more than a copy, each with its position among all.
    #[inline(always)]
    pub(super) fn other_columns(&self) -> impl Iterator<Item = (usize, &Column)> {
        // SAFETY: the pointers lead into `self.columns`.
        self.others
            .iter()
            .map(|&(at, column)| (at, unsafe { &*column }))
    }

    /// The column of `T`, or the absent column, which no row has.
    #[inline]
    pub(crate) fn column<T: Component>(&self) -> &Column {
        self.column_at(T::__index().get())
    }

    /// The values of `T`, if every row has one and there is nothing else to know about them.
    #[inline(always)]
    pub(crate) fn simple_values<T: Component>(&self) -> Option<Values<T>> {
        if T::__TRACKED || T::__SPARSE {
            return None;
        }
        self.required_values()
    }

    /// The values of `T`, if every row has one.
    #[inline(always)]
    pub(crate) fn required_values<T: Component>(&self) -> Option<Values<T>> {
        let index = T::__index().get();
        if T::__SPARSE {
            let column = self.column_at(index);
            return some_if!(column.is_required(), column.values());
        }
        if index >= self.required_starts.len() {
            return None;
        }
        let start = self.required_starts[index].get();
        some_if!(start as usize != 0, Values::dense(start.cast()))
    }

    /// The `T` of a live row, if it has one.
    #[inline]
    pub(crate) unsafe fn value<T: Component>(&self, row: usize) -> Option<*mut T> {
        // SAFETY: the row is live, and has the component where it is reached.
        unsafe {
            if let Some(values) = self.simple_values() {
                return Some(values.at(row));
            }
            let column = self.column::<T>();
            column
                .presence()
                .has(row)
                .then(|| column.values::<T>().at(row))
        }
    }

    #[inline]
    pub(super) fn column_at(&self, component_index: usize) -> &Column {
        match self.by_component.get(component_index) {
            // SAFETY: the pointer leads into `self.columns` or to a static.
            Some(&column) => unsafe { &*column },
            None => {
                std::hint::cold_path();
                Column::absent()
            }
        }
    }

    #[inline]
    pub(crate) fn entities(&self) -> &[RawEntity] {
        // SAFETY: each row has its entity, and changing that needs the storage exclusively.
        unsafe { slice::from_raw_parts(self.entities.start(), self.len()) }
    }

    #[inline]
    pub(super) unsafe fn reserve(&self, additional: usize) {
        if self.capacity() - self.len() < additional {
            // SAFETY: the caller has the storage exclusively.
            unsafe { self.grow(additional) };
        }
    }

    #[cold]
    unsafe fn grow(&self, additional: usize) {
        let needed = self.len().saturating_add(additional);
        if needed >= limits::ENTITIES {
            too_many_entities();
        }
        let capacity = needed.max(self.capacity().saturating_mul(2)).max(4);
        self.last_bundle.forget();
        // SAFETY: the caller has the storage exclusively. The capacity changes last, so a panic
        // leaves every column with at least as much.
        unsafe {
            for column in self.columns() {
                column.grow(capacity);
                self.required_starts[column.component_index()].set(column.required_start());
                if let Some(values) = column.plain_values() {
                    self.plain.follow(values);
                }
            }
            self.entities.grow(capacity);
        }
        if !self.is_watched() {
            self.open_rows.set(self.capacity());
        }
    }

    /// Adds the row past the end, which must be reserved and have its values written.
    #[inline]
    pub(super) unsafe fn push(&self, row: usize, entity: RawEntity) {
        // SAFETY: the row is within capacity.
        unsafe { self.entities.start::<RawEntity>().add(row).write(entity) };
        self.len.set(row + 1);
    }

    /// Makes the rows those of these entities. They must be reserved and have their values written,
    /// and the caller owns the values of any other rows.
    pub(super) unsafe fn set_entities(&self, entities: &[RawEntity]) {
        let start = self.entities.start::<RawEntity>();
        // SAFETY: the rows are within capacity, and the caller's slice is not this table's.
        unsafe { start.copy_from_nonoverlapping(entities.as_ptr(), entities.len()) };
        self.len.set(entities.len());
    }

    /// Adds the rows up to `end`, as for `push`, each with a new id.
    pub(super) unsafe fn extend_to(&self, end: usize, position: usize, slots: &mut Slots) {
        let first = self.len();
        // SAFETY: the rows are within capacity, and nothing else refers to rows past the end.
        let entities = unsafe {
            let start = self.entities.start::<MaybeUninit<RawEntity>>();
            slice::from_raw_parts_mut(start.add(first), end - first)
        };
        slots.allocate_many(position, first, entities);
        self.len.set(end);
    }

    /// Copies a row over another in each plain column.
    #[inline(always)]
    pub(super) unsafe fn copy_plain_row(&self, from: usize, to: usize) {
        // SAFETY: the caller passes two rows of the table, which owns the columns.
        unsafe { self.plain.move_row::<false>(from, to) };
    }

    /// Exchanges two rows, which may be the same.
    #[inline(always)]
    pub(super) unsafe fn swap_rows(&self, a: usize, b: usize, slots: &mut Slots) {
        if a == b {
            return;
        }
        let entities = self.entities.start::<RawEntity>();
        // SAFETY: the caller passes two rows of the table.
        unsafe {
            self.plain.move_row::<true>(a, b);
            for (_, column) in self.other_columns() {
                column.swap_rows(a, b);
            }
            let (to_b, to_a) = (*entities.add(a), *entities.add(b));
            (*entities.add(a), *entities.add(b)) = (to_a, to_b);
            slots.move_to_row(to_a, a);
            slots.move_to_row(to_b, b);
        }
    }

    /// Ends the removal of a row whose columns have been given their `last` row in its place.
    #[inline(always)]
    pub(super) unsafe fn swap_remove_entity(&self, row: usize, last: usize, slots: &mut Slots) {
        self.len.set(last);
        if row != last {
            let entities = self.entities.start::<RawEntity>();
            // SAFETY: both rows were in the table.
            unsafe {
                let moved = *entities.add(last);
                *entities.add(row) = moved;
                slots.move_to_row(moved, row);
            }
        }
    }
}
