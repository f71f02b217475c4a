//! Reading the index of one component.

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

    /// The entity in a slot that has one, if it is an `A`.
    #[inline]
    fn occupant<A: Archetype + ?Sized>(self, slot: u32) -> Option<Entity<A>> {
        let (entity, table) = self.storage.slots.occupant(slot);
        self.storage.tables[table]
            .is::<A>()
            .then(|| Entity::new(entity))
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
        slots.filter_map(move |slot| self.occupant(slot))
    }

    #[inline]
    pub fn descendants<A: Archetype + ?Sized>(
        self,
        root: RawEntity,
    ) -> impl Iterator<Item = Entity<A>> + Clone {
        let slots = self.chains.descendants(self.slot_if_live(root));
        slots.filter_map(move |slot| self.occupant(slot))
    }

    #[inline]
    pub fn ancestors(self, entity: RawEntity) -> impl Iterator<Item = RawEntity> + Clone {
        let slots = self.chains.ancestors(self.slot_if_live(entity));
        slots.map(move |slot| self.storage.slots.occupant(slot).0)
    }
}
