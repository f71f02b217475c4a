//! Adding rows.

use std::marker::PhantomData;

use super::bundle::assert_distinct;
use super::{Bundle, RawEntity, Slots, Storage, Table};
use crate::build_check::verify_spawn;
use crate::contract::{Complete, Fits};
use crate::{Archetype, EntityError, evidence};

/// A batch reserves at most this many rows on the word of its iterator, which may lie.
const TRUSTED_ROWS: usize = 1 << 24;

/// A bundle that has been shown to meet the contract of the archetype `A`.
pub struct Whole<A: ?Sized, B> {
    bundle: B,
    archetype: PhantomData<fn(&A) -> &A>,
}

impl<A: Archetype + ?Sized, B: Bundle> Whole<A, B> {
    #[inline(always)]
    pub fn new<I>(bundle: B) -> Self
    where
        A: Complete<B, A, I>,
        B: Fits<A>,
    {
        if cfg!(debug_assertions) {
            evidence::leave!(spawned::<A>);
            B::leave_evidence::<A>();
        }
        const { verify_spawn(A::__DESC, &B::TERMS) };
        assert_distinct::<B>();
        Self {
            bundle,
            archetype: PhantomData,
        }
    }
}

/// The table of the archetype `A`, in a storage that is borrowed exclusively.
pub struct TableMut<'s, A: ?Sized> {
    pub(super) storage: &'s mut Storage,
    pub(super) position: usize,
    archetype: PhantomData<fn(&A) -> &A>,
}

impl Storage {
    /// Fails unless `position` is what [`position_of_table`](Self::position_of_table) gave for a
    /// registered `A`.
    #[inline(always)]
    pub(crate) fn table_mut<A: Archetype + ?Sized>(
        &mut self,
        position: usize,
    ) -> Result<TableMut<'_, A>, EntityError> {
        if !self
            .tables
            .get(position)
            .is_some_and(Table::is_exactly::<A>)
        {
            let archetype = A::__DESC.map_or("AnyArchetype", |archetype| archetype.ty.name);
            return Err(EntityError::Unregistered { archetype });
        }
        Ok(TableMut {
            storage: self,
            position,
            archetype: PhantomData,
        })
    }
}

impl<A: Archetype + ?Sized> TableMut<'_, A> {
    #[inline(always)]
    fn parts(&mut self) -> (&Table, &mut Slots, u64) {
        let storage = &mut *self.storage;
        // SAFETY: `table_mut` checked the position.
        let table = unsafe { storage.tables.get_unchecked(self.position) };
        (table, &mut storage.slots, storage.now)
    }

    pub fn entities(&self) -> &[RawEntity] {
        self.storage.tables[self.position].entities()
    }

    pub fn reserve(&mut self, additional: usize) {
        let (table, slots, _) = self.parts();
        // SAFETY: the storage is borrowed exclusively.
        unsafe { table.reserve(additional) };
        slots.reserve(additional);
    }

    #[inline(always)]
    pub fn spawn<B: Bundle>(&mut self, whole: Whole<A, B>) -> RawEntity {
        let position = self.position;
        self.push(whole, |slots, row| slots.allocate(position, row))
    }

    /// Spawns with an id that a queue has claimed, and that no entity has had.
    #[inline(always)]
    pub(super) fn spawn_as<B: Bundle>(&mut self, entity: RawEntity, whole: Whole<A, B>) {
        let position = self.position;
        self.push(whole, |slots, row| {
            slots.place(entity, position, row);
            entity
        });
    }

    #[inline(always)]
    fn push<B: Bundle>(
        &mut self,
        whole: Whole<A, B>,
        identify: impl FnOnce(&mut Slots, usize) -> RawEntity,
    ) -> RawEntity {
        let (table, slots, now) = self.parts();
        let row = table.len();
        // SAFETY: the storage is borrowed exclusively, and `Whole` shows that the bundle fills
        // this table's row.
        unsafe {
            table.reserve(1);
            let entity = identify(slots, row);
            if B::is_simple(table) {
                whole.bundle.write(B::simple_target(table), row, now);
            } else {
                write_in_full(whole.bundle, table, row, now);
            }
            table.push(row, entity);
            entity
        }
    }

    /// If the iterator panics, the entities that it has yielded are spawned.
    #[inline]
    pub fn spawn_batch<B: Bundle>(&mut self, mut batch: impl Iterator<Item = Whole<A, B>>) {
        /// Gives ids to the rows that have been written, all at once.
        struct Written<'a> {
            table: &'a Table,
            slots: &'a mut Slots,
            position: usize,
            end: usize,
        }

        impl Drop for Written<'_> {
            #[inline(always)]
            fn drop(&mut self) {
                // SAFETY: the rows up to `end` are reserved and written.
                unsafe { self.table.extend_to(self.end, self.position, self.slots) };
            }
        }

        let position = self.position;
        while let Some(first) = batch.next() {
            self.reserve(1 + batch.size_hint().0.min(TRUSTED_ROWS));
            let (table, slots, now) = self.parts();
            let limit = table
                .capacity()
                .min(table.len().saturating_add(slots.room()));

            let mut written = Written {
                table,
                slots,
                position,
                end: table.len(),
            };
            // SAFETY: as in `push`; the rows below `limit` are reserved.
            let is_full = unsafe {
                // The same loop twice, so that the usual one has no test for an optional in it.
                let end = &mut written.end;
                if B::is_simple(table) {
                    fill(first, &mut batch, B::simple_target(table), end, limit, now)
                } else {
                    fill(first, &mut batch, B::target(table), end, limit, now)
                }
            };
            if !is_full {
                return;
            }
        }
    }
}

/// Not inlined, or the optimiser would merge it with the simple way and slow that down.
#[inline(never)]
unsafe fn write_in_full<B: Bundle>(bundle: B, table: &Table, row: usize, now: u64) {
    // SAFETY: the caller's promise is that of `Bundle::write`.
    unsafe { bundle.write(B::target(table), row, now) }
}

/// Writes rows from `end` on, and says whether it stopped because they reached `limit`. Each of
/// those rows must be one that `Bundle::write` may be called on.
#[inline(always)]
unsafe fn fill<A: ?Sized, B: Bundle>(
    mut whole: Whole<A, B>,
    batch: &mut impl Iterator<Item = Whole<A, B>>,
    target: B::Target,
    end: &mut usize,
    limit: usize,
    now: u64,
) -> bool {
    loop {
        // SAFETY: the row is below `limit`.
        unsafe { whole.bundle.write(target, *end, now) };
        *end += 1;
        if *end == limit {
            return true;
        }
        let Some(next) = batch.next() else {
            return false;
        };
        whole = next;
    }
}
