//! The host's access to one entity.

use super::World;
use crate::contract::{Declares, Optional};
use crate::storage::{Moving, moving};
use crate::{Archetype, Component, Entity, EntityError, Manifest, evidence};

impl<M: Manifest> World<M> {
    /// Whether the handle is live: its entity exists, and is an `A`.
    #[inline]
    pub fn contains<A: Archetype + ?Sized>(&self, entity: Entity<A>) -> bool {
        self.core.storage.locate(entity).is_some()
    }

    /// The entity as a `B`, if it exists and is one now, whatever the handle's own archetype.
    #[inline]
    pub fn downcast<B: Archetype + ?Sized>(
        &self,
        entity: Entity<impl ?Sized>,
    ) -> Option<Entity<B>> {
        self.core.storage.downcast(entity.raw)
    }

    /// The component, if the handle is live and the entity has it.
    #[inline(always)]
    pub fn get<T: Component>(
        &self,
        entity: Entity<impl Archetype + Declares<T> + ?Sized>,
    ) -> Option<&T> {
        evidence::leave_inspected::<M, _, T>(entity);
        self.core.storage.get(entity)
    }

    /// The component, if the handle is live and the entity has it. A tracked one counts as changed.
    #[inline(always)]
    pub fn get_mut<T: Component>(
        &mut self,
        entity: Entity<impl Archetype + Declares<T> + ?Sized>,
    ) -> Option<&mut T> {
        evidence::leave_inspected::<M, _, T>(entity);
        self.core.storage.get_mut(entity)
    }

    /// Whether the handle is live and the entity has the component.
    #[inline]
    pub fn has<T: Component>(&self, entity: Entity<impl Archetype + Declares<T> + ?Sized>) -> bool {
        evidence::leave_inspected::<M, _, T>(entity);
        self.core.storage.find::<T>(entity).is_some()
    }

    /// Sets a component that the handle's archetype declares, and returns the old value.
    ///
    /// # Errors
    ///
    /// If the handle is stale, or is erased and the entity's archetype does not declare `T`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn insert<T: Component>(
        &mut self,
        entity: Entity<impl Archetype + Declares<T> + ?Sized>,
        component: T,
    ) -> Result<Option<T>, EntityError> {
        moving!(component);
        Ok(self
            .core
            .storage
            .insert(entity, component)?
            .map(Moving::into_inner))
    }

    /// Takes away an optional component, and returns it if the entity had it.
    ///
    /// # Errors
    ///
    /// If the handle is stale, or is erased and `T` is no optional of the entity's archetype.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn remove<T: Component>(
        &mut self,
        entity: Entity<impl Archetype + Optional<T> + ?Sized>,
    ) -> Result<Option<T>, EntityError> {
        evidence::leave_inspected::<M, _, T>(entity);
        Ok(self.core.storage.remove(entity)?.map(Moving::into_inner))
    }

    /// Ends the entity, and drops its components. Its archetype's last entity takes its row.
    ///
    /// # Errors
    ///
    /// If the handle is stale.
    #[inline]
    pub fn despawn(&mut self, entity: Entity<impl Archetype + ?Sized>) -> Result<(), EntityError> {
        self.core.storage.despawn(entity)
    }
}
