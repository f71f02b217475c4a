//! Adding rows.

use std::marker::PhantomData;
use std::mem::MaybeUninit;

use contracts_model::verify::verify_spawn;

use super::bundle::assert_distinct;
use super::{Bundle, Moving, Slots, Storage, Table, moving};
use crate::base::{Invariant, RawEntity};
use crate::declare::{Archetype, Complete, EntityError, Fits, evidence};

/// A batch reserves at most this many rows on the word of its iterator, which may lie.
const TRUSTED_ROWS: usize = 1 << 24;

/// A bundle of up to this size may live in registers.
const SMALL_BYTES: usize = 256;

/// Shows that bundles of the type `B` meet the contract of the archetype `A`.
pub struct Proof<A: ?Sized, B>(Invariant<A, B>);

impl<A: Archetype + ?Sized, B: Bundle> Proof<A, B> {
    #[inline(always)]
    pub fn new<I>() -> Self
    where
        A: Complete<B, A, I>,
        B: Fits<A>,
    {
        if cfg!(debug_assertions) {
            evidence::leave!(spawned::<A>);
            B::leave_evidence::<A>();
        }
        const { verify_spawn(A::__DESC, B::TERMS) };
        assert_distinct::<B>();
        Self(PhantomData)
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
    pub fn spawn<B: Bundle>(&mut self, proof: Proof<A, B>, bundle: Moving<'_, B>) -> RawEntity {
        let position = self.position;
        self.push(proof, bundle, |slots, row| slots.allocate(position, row))
    }

    /// Spawns with an id that a queue has claimed, and that no entity has had.
    #[inline(always)]
    pub(super) fn spawn_as<B: Bundle>(
        &mut self,
        entity: RawEntity,
        proof: Proof<A, B>,
        bundle: Moving<'_, B>,
    ) {
        let position = self.position;
        self.push(proof, bundle, |slots, row| {
            slots.place(entity, position, row);
            entity
        });
    }

    #[inline(always)]
    fn push<B: Bundle>(
        &mut self,
        _: Proof<A, B>,
        bundle: Moving<'_, B>,
        identify: impl FnOnce(&mut Slots, usize) -> RawEntity,
    ) -> RawEntity {
        let (table, slots, now) = self.parts();
        let row = table.len();
        // SAFETY: the storage is borrowed exclusively, and the proof shows that the bundle fills
        // this table's row.
        unsafe {
            table.reserve(1);
            let entity = if B::is_simple(table) {
                let entity = identify(slots, row);
                bundle.into_row(B::simple_target(table), row, now);
                entity
            } else if const { size_of::<B>() <= SMALL_BYTES } {
                // The call needs the bundle in memory. With a copy, the simple way does not.
                let copy = bundle.into_inner();
                moving!(copy);
                write_in_full(copy, table, now, || identify(slots, row))
            } else {
                write_in_full(bundle, table, now, || identify(slots, row))
            };
            table.push(row, entity);
            entity
        }
    }

    /// If the iterator panics, the entities that it has yielded are spawned.
    #[inline]
    pub fn spawn_batch<B: Bundle>(&mut self, _: Proof<A, B>, mut batch: impl Iterator<Item = B>) {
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
        let place = &mut MaybeUninit::uninit();
        loop {
            let Some(first) = Moving::next_of(&mut batch, place) else {
                return;
            };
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
                let end = &mut written.end;
                first.into_row(B::target(table), *end, now);
                *end += 1;
                // The same loop twice, so that the usual one has no test for an optional in it.
                if B::is_simple(table) {
                    fill(&mut batch, place, B::simple_target(table), end, limit, now)
                } else {
                    fill(&mut batch, place, B::target(table), end, limit, now)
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
unsafe fn write_in_full<B: Bundle>(
    bundle: Moving<'_, B>,
    table: &Table,
    now: u64,
    identify: impl FnOnce() -> RawEntity,
) -> RawEntity {
    // What can panic comes first, while nothing has changed.
    let (target, entity) = (B::target(table), identify());
    // SAFETY: the caller's promise is that of `Bundle::write`, for the row past the end.
    unsafe { bundle.into_row(target, table.len(), now) };
    entity
}

/// Writes rows from `end` on, and says whether it stopped because they reached `limit`. Each of
/// those rows must be one that `Bundle::write` may be called on.
#[inline(always)]
unsafe fn fill<B: Bundle>(
    batch: &mut impl Iterator<Item = B>,
    place: &mut MaybeUninit<Option<B>>,
    target: B::Target,
    end: &mut usize,
    limit: usize,
    now: u64,
) -> bool {
    while *end < limit {
        let Some(bundle) = Moving::next_of(batch, place) else {
            return false;
        };
        // SAFETY: the row is below `limit`.
        unsafe { bundle.into_row(target, *end, now) };
        *end += 1;
    }
    true
}
