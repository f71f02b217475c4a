//! Reading the index of one component.

use std::marker::PhantomData;

use super::{Chains, KeyStore, slot};
use crate::base::{Keys, RawEntity};
use crate::declare::{Archetype, Entity, Indexed, KeyKind};
use crate::storage::Storage;

/// The index of `T`. A world in which no table has `T` has none, and this then finds nothing.
pub(crate) struct IndexRef<'s, T> {
    storage: &'s Storage,
    chains: &'s Chains,
    /// `None` for a relation.
    keys: Option<&'s Keys<T>>,
}

impl<T> Clone for IndexRef<'_, T> {
    #[inline]
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for IndexRef<'_, T> {}

impl<'s, T: Indexed> IndexRef<'s, T> {
    #[inline]
    pub fn new(storage: &'s Storage) -> Self {
        static NO_CHAINS: Chains = Chains::EMPTY;
        let position = storage.indexes.position(T::__index().get());
        let index = position.map(|position| &storage.indexes.all[position]);
        Self {
            storage,
            chains: index.map_or(&NO_CHAINS, |index| &index.chains),
            keys: index.and_then(|index| match &index.keys {
                KeyStore::Values(keys) => (&**keys as &dyn std::any::Any).downcast_ref(),
                KeyStore::Targets(_) => None,
            }),
        }
    }

    #[inline]
    fn slot_if_live(self, entity: RawEntity) -> Option<u32> {
        self.storage
            .locate(<Entity>::new(entity))
            .map(|_| slot(entity))
    }

    #[inline]
    fn occupants<A: ?Sized, I>(self, slots: I) -> Occupants<'s, A, I> {
        Occupants {
            slots,
            storage: self.storage,
            known: usize::MAX,
            archetype: PhantomData,
        }
    }

    #[inline]
    pub fn holders<A: Archetype + ?Sized>(
        self,
        key: &T::Key,
    ) -> impl Iterator<Item = Entity<A>> + Clone + use<'s, A, T> {
        // The functions are constants, so the optimiser inlines them and drops their downcasts.
        let chain = match const { T::__INDEXED.expect("it is indexed").keys } {
            KeyKind::Values(_, find) => self.keys.and_then(|keys| find(keys, key)),
            KeyKind::Targets(target_of) => self.slot_if_live(target_of(key)),
        };
        let slots = self
            .chains
            .from(chain.and_then(|chain| self.chains.first(chain)));
        self.occupants(slots)
    }

    #[inline]
    pub fn descendants<A: Archetype + ?Sized>(
        self,
        root: RawEntity,
    ) -> impl Iterator<Item = Entity<A>> + Clone {
        let slots = self.chains.descendants(self.slot_if_live(root));
        self.occupants(slots)
    }

    #[inline]
    pub fn ancestors(self, entity: RawEntity) -> impl Iterator<Item = RawEntity> + Clone {
        let slots = self.chains.ancestors(self.slot_if_live(entity));
        slots.map(move |slot| self.storage.slots.occupant(slot).0)
    }
}

/// The entities in some slots, each of which has one, without those that are not `A`s.
struct Occupants<'s, A: ?Sized, I> {
    slots: I,
    storage: &'s Storage,
    /// The last table that was found to hold `A`s. Neighbours in a chain are often of one table.
    known: usize,
    archetype: PhantomData<fn() -> Entity<A>>,
}

impl<A: ?Sized, I: Clone> Clone for Occupants<'_, A, I> {
    #[inline]
    fn clone(&self) -> Self {
        let slots = self.slots.clone();
        Self { slots, ..*self }
    }
}

impl<A: Archetype + ?Sized, I: Iterator<Item = u32>> Iterator for Occupants<'_, A, I> {
    type Item = Entity<A>;

    #[inline(always)]
    fn next(&mut self) -> Option<Entity<A>> {
        loop {
            let (entity, table) = self.storage.slots.occupant(some!(self.slots.next()));
            if !A::__ANY && table != self.known {
                std::hint::cold_path();
                if !self.storage.tables[table].is::<A>() {
                    continue;
                }
                self.known = table;
            }
            return Some(Entity::new(entity));
        }
    }

    /// The inner loop is for one table, and has the caller's code first. The optimiser then knows that
    /// it always runs, and can move out the parts that do not change, such as most of a `Query::get`.
    #[inline]
    fn fold<B, F: FnMut(B, Entity<A>) -> B>(mut self, mut folded: B, mut fold: F) -> B {
        let Storage { slots, tables, .. } = self.storage;
        let mut next = self.slots.next();
        while let Some(first) = next {
            let (mut entity, table) = slots.occupant(first);
            if !tables[table].is::<A>() {
                next = self.slots.next();
                continue;
            }
            loop {
                folded = fold(folded, Entity::new(entity));
                next = self.slots.next();
                let Some(slot) = next else { return folded };
                if A::__ANY {
                    entity = slots.occupant(slot).0;
                } else if let Some(neighbour) = slots.occupant_in(slot, table) {
                    entity = neighbour;
                } else {
                    break;
                }
            }
        }
        folded
    }
}
