//! Adding rows.

use std::marker::PhantomData;
use std::mem::MaybeUninit;

use contracts_model::rules::TermKind;
use contracts_model::verify::{has_one_state_each, verify_spawn};

use super::bundle::assert_distinct;
use super::logs::Logs;
use super::moving::SMALL_BYTES;
use super::{Bundle, Column, Moving, Slots, Storage, Table, moving};
use crate::base::{Invariant, RawEntity};
use crate::declare::{
    Archetype, ArchetypeDesc, Entity, EntityError, Known, Proves, Terms, evidence,
};

/// A batch reserves at most this many rows on the word of its iterator, which may lie.
const TRUSTED_ROWS: usize = 1 << 24;

/// Shows that bundles of the type `B` meet the contract of the archetype `A`.
pub struct Proof<A: ?Sized, B>(Invariant<A, B>);

impl<A: Archetype + ?Sized, B: Bundle> Proof<A, B> {
    #[inline(always)]
    pub fn new<I>() -> Self
    where
        Known: Proves<B, A, I>,
    {
        if cfg!(debug_assertions) {
            evidence::leave!(spawned::<A>);
            // Its address keeps it in the binary, at less cost than a call.
            std::hint::black_box::<fn()>(B::__leave_evidence::<A>);
        }
        const { verify_spawn(A::__DESC, B::__TERMS) };
        assert_distinct::<B>();
        Self(PhantomData)
    }

    /// Whether a row can be written with no look at the bundle's values. If not, it has keys, or only
    /// the table can tell whether it has two states, as with generic ones, or it is packed and the
    /// row may have to move.
    const IS_ALL: bool = !B::__HAS_INDEXED
        && has_one_state_each(A::__DESC, B::__TERMS)
        && !matches!(A::__DESC, Some(archetype) if archetype.packed.is_some());

    /// Whether the descriptors show that the bundle is simple. They cannot tell the instantiations
    /// of a generic type apart, so a table confirms it.
    const SEEMS_SIMPLE: bool =
        matches!(A::__DESC, Some(archetype) if is_simple(archetype, B::__TERMS));
}

/// Whether each term gives a component that is required, and neither tracked nor sparse.
const fn is_simple(archetype: &ArchetypeDesc, terms: Terms) -> bool {
    match terms {
        Terms::One(TermKind::Write, component) => {
            archetype.flat.requires(component.ty.key) && !component.tracked && !component.sparse
        }
        Terms::All([]) => true,
        Terms::All([first, rest @ ..]) => {
            is_simple(archetype, *first) && is_simple(archetype, Terms::All(rest))
        }
        _ => false,
    }
}

/// The table of the archetype `A`, in a storage that is borrowed exclusively.
pub struct TableMut<'s, A: ?Sized> {
    pub(super) storage: &'s mut Storage,
    pub(super) position: usize,
    /// The table at that position, so that each spawn need not find it.
    table: *const Table,
    archetype: PhantomData<fn(&A) -> &A>,
}

// SAFETY: the pointer leads into the storage, so this is no more than a `&mut Storage`.
unsafe impl<A: ?Sized> Send for TableMut<'_, A> {}
// SAFETY: as above.
unsafe impl<A: ?Sized> Sync for TableMut<'_, A> {}

impl Storage {
    /// Fails unless `position` is what [`position_of_table`](Self::position_of_table) gave for a
    /// registered `A`.
    #[inline(always)]
    pub(crate) fn table_mut<A: Archetype + ?Sized>(
        &mut self,
        position: usize,
    ) -> Result<TableMut<'_, A>, EntityError> {
        let tables: &[Table] = &self.tables;
        if position >= tables.len() || !tables[position].is_exactly::<A>() {
            let archetype = A::__TYPE.name;
            return Err(EntityError::Unregistered { archetype });
        }
        Ok(TableMut {
            table: &tables[position],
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
        // SAFETY: the storage keeps its tables for life, and never borrows one exclusively.
        (unsafe { &*self.table }, &mut storage.slots, storage.now)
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
        self.push(proof, bundle, move |slots, row| {
            slots.allocate(position, row)
        })
    }

    /// Spawns with an id that a queue has claimed, and that no entity has had. Fails if the entity
    /// went at once, because the target of a relation was gone.
    #[inline(always)]
    pub(super) fn spawn_as<B: Bundle>(
        &mut self,
        entity: RawEntity,
        proof: Proof<A, B>,
        bundle: Moving<'_, B>,
    ) -> Result<(), EntityError> {
        let position = self.position;
        self.push(proof, bundle, move |slots, row| {
            slots.place(entity, position, row);
            entity
        });
        if const { B::__HAS_INDEXED } && self.storage.locate(<Entity>::new(entity)).is_none() {
            return self.storage.indexes.check_prepared();
        }
        Ok(())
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
        // this table's row. A bundle that seems simple is remembered only if it is.
        unsafe {
            if const { Proof::<A, B>::IS_ALL }
                && row < table.open_rows()
                && table.last_bundle.is::<B>()
            {
                let (entity, target) = (identify(slots, row), table.last_bundle.target::<B>());
                if const { Proof::<A, B>::SEEMS_SIMPLE } {
                    bundle.into_simple_row(target, row);
                } else {
                    bundle.into_row(target, row, now);
                }
                table.push(row, entity);
                entity
            } else if const { size_of::<B>() <= SMALL_BYTES } {
                // The call needs the bundle in memory. With a copy, the short way does not.
                let copy = bundle.into_inner();
                moving!(copy);
                push_in_full::<A, B>(self.storage, self.position, copy, identify)
            } else {
                push_in_full::<A, B>(self.storage, self.position, bundle, identify)
            }
        }
    }

    /// Returns the new entities. If the iterator panics, those that it has yielded are spawned.
    #[inline]
    pub fn spawn_batch<B: Bundle>(
        &mut self,
        proof: Proof<A, B>,
        mut batch: impl Iterator<Item = B>,
    ) -> &[RawEntity] {
        if const { Proof::<A, B>::IS_ALL } {
            let first = self.parts().0.len();
            self.append_rows(proof, batch);
            return &self.storage.tables[self.position].entities()[first..];
        }
        // The table would not list those that went at once.
        self.storage.batch.clear();
        let place = &mut MaybeUninit::uninit();
        while let Some(bundle) = Moving::next_of(&mut batch, place) {
            let entity = self.spawn(Proof(proof.0), bundle);
            self.storage.batch.push(entity);
        }
        &self.storage.batch
    }

    #[inline]
    fn append_rows<B: Bundle>(&mut self, _: Proof<A, B>, mut batch: impl Iterator<Item = B>) {
        /// Gives ids to the rows that have been written, all at once.
        struct Written<'a> {
            table: &'a Table,
            slots: &'a mut Slots,
            logs: &'a mut Logs,
            position: usize,
            end: usize,
        }

        impl Drop for Written<'_> {
            #[inline(always)]
            fn drop(&mut self) {
                let (table, first) = (self.table, self.table.len());
                // SAFETY: the rows up to `end` are reserved and written.
                unsafe { table.extend_to(self.end, self.position, self.slots) };
                if table.is_watched() {
                    self.logs
                        .moved(&table.entities()[first..], None, Some(table));
                }
            }
        }

        let position = self.position;
        let place = &mut MaybeUninit::uninit();
        loop {
            let Some(first) = Moving::next_of(&mut batch, place) else {
                return;
            };
            self.reserve(1 + batch.size_hint().0.min(TRUSTED_ROWS));
            let Storage {
                tables,
                slots,
                logs,
                now,
                ..
            } = &mut *self.storage;
            let (table, now) = (&tables[position], *now);
            let limit = table
                .capacity()
                .min(table.len().saturating_add(slots.room()));

            let mut written = Written {
                table,
                slots,
                logs,
                position,
                end: table.len(),
            };
            // SAFETY: as in `push`; the rows below `limit` are reserved.
            let is_full = unsafe {
                let end = &mut written.end;
                let target = &B::__target(table);
                first.into_row(target, *end, now);
                *end += 1;
                // The same loop twice, so that the usual one has no test for an optional in it.
                if B::__is_simple(table) {
                    fill(&mut batch, place, end, limit, |bundle, row| {
                        bundle.into_simple_row(target, row)
                    })
                } else {
                    fill(&mut batch, place, end, limit, |bundle, row| {
                        bundle.into_row(target, row, now)
                    })
                }
            };
            if !is_full {
                return;
            }
        }
    }
}

/// Not inlined, or the optimiser would merge it with the short way and slow that down.
///
/// # Safety
///
/// The table at `position` must be that of `A`, and there must be a [`Proof`] for `A` and `B`.
#[inline(never)]
unsafe fn push_in_full<A: Archetype + ?Sized, B: Bundle>(
    storage: &mut Storage,
    position: usize,
    bundle: Moving<'_, B>,
    identify: impl FnOnce(&mut Slots, usize) -> RawEntity,
) -> RawEntity {
    // What can panic comes first, while nothing has changed.
    if const { !has_one_state_each(A::__DESC, B::__TERMS) } {
        let is_given = |column: &Column| bundle.__gives(column.component_index());
        let checked = storage.tables[position].check_states(is_given);
        checked.unwrap_or_else(|error| panic!("{error}"));
    }
    if const { B::__HAS_INDEXED } {
        // Without a holder it cannot fail: `arrive` deals with a target that is gone.
        _ = storage.prepare_keys(&*bundle, None);
    }
    // SAFETY: the storage is borrowed exclusively, and the bundle fills the row past the end.
    unsafe {
        let table = storage.tables.get_unchecked(position);
        table.reserve(1);
        let (row, target) = (table.len(), B::__target(table));
        if const { Proof::<A, B>::IS_ALL }
            && (const { !Proof::<A, B>::SEEMS_SIMPLE } || B::__is_simple(table))
        {
            table.last_bundle.remember::<B>(target);
        }
        let entity = identify(&mut storage.slots, row);
        bundle.into_row(&target, row, storage.now);
        table.push(row, entity);
        if table.is_watched() {
            storage.arrive(entity, position, B::__HAS_INDEXED);
        }
        entity
    }
}

/// Writes rows from `end` on, and says whether it stopped because they reached `limit`.
#[inline(always)]
fn fill<B>(
    batch: &mut impl Iterator<Item = B>,
    place: &mut MaybeUninit<Option<B>>,
    end: &mut usize,
    limit: usize,
    write: impl Fn(Moving<'_, B>, usize),
) -> bool {
    while *end < limit {
        let Some(bundle) = Moving::next_of(batch, place) else {
            return false;
        };
        write(bundle, *end);
        *end += 1;
    }
    true
}
