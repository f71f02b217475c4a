//! Entity ids, and where each entity's row is.

mod state;

use contracts_model::limits;

use crate::base::{GENERATION, OPTIMISED, RawEntity, prefetch};

#[derive(Clone, Copy)]
struct Slot {
    /// The table counts from 1. A slot without one is free, reserved or retired. A free one has its next generation.
    generation_and_table: u32,
    row: u32,
}

impl Slot {
    const FRESH: Self = Self {
        generation_and_table: GENERATION,
        row: 0,
    };

    #[inline]
    fn new(entity: RawEntity, table: usize, row: usize) -> Self {
        Self {
            generation_and_table: entity.generation() | (table as u32 + 1),
            row: row as u32,
        }
    }
}

/// Which of the upcoming ids one system may take: every `stride`th, starting at `offset`. The
/// members of a parallel group get different offsets, so timing cannot change who gets which.
#[derive(Clone, Copy)]
pub struct IdLane {
    pub offset: usize,
    pub stride: usize,
}

impl IdLane {
    /// Every id, for a system that runs alone.
    pub const ONLY: Self = Self {
        offset: 0,
        stride: 1,
    };
}

#[derive(Default)]
pub struct Slots {
    slots: Vec<Slot>,
    /// Reused from the end.
    free: Vec<u32>,
}

impl Slots {
    /// The entity's row and table. For a stale handle, the table is past any that exists.
    #[inline(always)]
    pub(super) fn locate(&self, entity: RawEntity) -> Option<(usize, usize)> {
        let (slots, index): (&[Slot], _) = (&self.slots, entity.index());
        if index >= slots.len() {
            return None;
        }
        let slot = &slots[index];
        let table = (slot.generation_and_table ^ entity.generation()).wrapping_sub(1);
        Some((table as usize, slot.row as usize))
    }

    /// The entity's row, if it is live and in this table.
    #[inline]
    pub fn row_in(&self, entity: RawEntity, table: u32) -> Option<usize> {
        let slot = some!(self.slots.get(entity.index()));
        some_if!(
            slot.generation_and_table == entity.generation() | (table + 1),
            slot.row as usize
        )
    }

    /// The entity in a slot that has one, and its table.
    #[inline]
    pub(super) fn occupant(&self, index: u32) -> (RawEntity, usize) {
        self.try_occupant(index).expect("the slot has an entity")
    }

    /// The entity in a slot, if it has one and that is in this table, which must exist.
    #[inline(always)]
    pub(super) fn occupant_in(&self, index: u32, table: usize) -> Option<RawEntity> {
        let both = some!(self.slots.get(index as usize)).generation_and_table;
        let generation = both ^ (table as u32 + 1);
        // SAFETY: a slot with a table has the generation of its entity.
        some_if!(generation.is_multiple_of(GENERATION), unsafe {
            RawEntity::new(index, generation)
        })
    }

    #[inline]
    pub(super) fn try_occupant(&self, index: u32) -> Option<(RawEntity, usize)> {
        let both = self.slots.get(index as usize)?.generation_and_table;
        let table = (both % GENERATION).checked_sub(1)?;
        // SAFETY: a slot with a table has the generation of its entity.
        let entity = unsafe { RawEntity::new(index, both - both % GENERATION) };
        Some((entity, table as usize))
    }

    /// Starts to bring the entity's slot into the cache, for a command that will soon look for it.
    #[inline(always)]
    pub fn prefetch(&self, entity: RawEntity) {
        if OPTIMISED {
            prefetch(self.slots.as_ptr().wrapping_add(entity.index()));
        }
    }

    /// How many more entities fit. Panics if none does.
    #[inline]
    pub(super) fn room(&self) -> usize {
        match limits::ENTITIES - self.slots.len() + self.free.len() {
            0 => too_many_entities(),
            room => room,
        }
    }

    pub(super) fn reserve(&mut self, additional: usize) {
        self.slots
            .reserve(additional.saturating_sub(self.free.len()));
    }

    /// A new id for the entity in this row.
    #[inline(always)]
    pub(super) fn allocate(&mut self, table: usize, row: usize) -> RawEntity {
        if let Some(index) = self.free.pop() {
            let entity = self.next_in(index);
            self.place(entity, table, row);
            return entity;
        }
        let entity = fresh(self.slots.len());
        self.slots.push(Slot::new(entity, table, row));
        entity
    }

    /// New ids for consecutive rows, in the order that `allocate` would give them.
    pub(super) fn allocate_many(
        &mut self,
        table: usize,
        first_row: usize,
        entities: &mut [std::mem::MaybeUninit<RawEntity>],
    ) {
        let (reused, new) = entities.split_at_mut(self.free.len().min(entities.len()));
        for (row, entity) in (first_row..).zip(reused.iter_mut()) {
            entity.write(self.allocate(table, row));
        }
        let (first_index, first_row) = (self.slots.len(), first_row + reused.len());
        assert!(new.len() <= limits::ENTITIES - first_index);
        // Counting in the width of what is stored lets the loop vectorise without shuffles.
        let first = RawEntity::first_in(first_index as u32);
        let (slot, count) = (Slot::new(first, table, first_row), new.len() as u32);
        let rows = slot.row..slot.row + count;
        self.slots.extend(rows.map(|row| Slot { row, ..slot }));
        for (entity, place) in RawEntity::first_in_each(first_index as u32).zip(new) {
            place.write(entity);
        }
    }

    #[inline]
    pub(super) fn place(&mut self, entity: RawEntity, table: usize, row: usize) {
        self.slots[entity.index()] = Slot::new(entity, table, row);
    }

    /// The entity must be from a row of this storage.
    #[inline(always)]
    pub(super) unsafe fn move_to_row(&mut self, entity: RawEntity, row: usize) {
        // SAFETY: slots and rows agree.
        unsafe { (*self.slots.as_mut_ptr().add(entity.index())).row = row as u32 };
    }

    /// Ends an id. A slot whose generations have run out is never used again.
    #[inline(always)]
    pub(super) fn release(&mut self, entity: RawEntity) {
        let (index, next) = (entity.index(), entity.generation().wrapping_add(GENERATION));
        (*self.slots)[index].generation_and_table = next;
        if next != 0 {
            self.free.push(index as u32);
        }
    }

    /// Ends a claimed id, unless its entity was placed.
    pub(super) fn release_if_unplaced(&mut self, entity: RawEntity) {
        if self.slots[entity.index()].generation_and_table == entity.generation() {
            self.release(entity);
        }
    }

    /// The `n`th id of a lane. It is the system's once [`claim`](Self::claim) has run.
    #[inline]
    pub fn upcoming(&self, lane: IdLane, n: usize) -> RawEntity {
        let position = lane.offset + n * lane.stride;
        match position.checked_sub(self.free.len()) {
            None => self.next_in(self.free[self.free.len() - 1 - position]),
            Some(beyond) => fresh(self.slots.len() + beyond),
        }
    }

    /// Takes the first `taken(offset)` ids of each of `stride` lanes. The ids between them stay free.
    pub(super) fn claim(&mut self, stride: usize, taken: impl Fn(usize) -> usize) {
        let end_of = |offset| (taken(offset) * stride + offset + 1).saturating_sub(stride);
        let end = (0..stride).map(end_of).max().unwrap_or(0);
        let is_gap = |position: usize| position / stride >= taken(position % stride);
        let (free, slots) = (self.free.len(), self.slots.len());
        let reused = end.min(free);
        self.slots.resize(slots + end - reused, Slot::FRESH);
        let mut kept = free - reused;
        if stride > 1 {
            for position in (0..reused).rev().filter(|&position| is_gap(position)) {
                self.free[kept] = self.free[free - 1 - position];
                kept += 1;
            }
        }
        self.free.truncate(kept);
        if stride > 1 {
            let gaps = (reused..end).rev().filter(|&position| is_gap(position));
            self.free
                .extend(gaps.map(|position| (slots + position - reused) as u32));
        }
    }

    /// The id that a free slot gives out next.
    #[inline]
    fn next_in(&self, index: u32) -> RawEntity {
        // SAFETY: only a retired slot has generation 0, and that is never free.
        unsafe { RawEntity::new(index, self.slots[index as usize].generation_and_table) }
    }
}

#[inline]
fn fresh(index: usize) -> RawEntity {
    if index >= limits::ENTITIES {
        too_many_entities();
    }
    RawEntity::first_in(index as u32)
}

#[cold]
pub(super) fn too_many_entities() -> ! {
    panic!("a world holds at most {} entities", limits::ENTITIES)
}
