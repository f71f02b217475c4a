//! The host's access to entities, other than by a query or a spawner.

use contracts_model::verify::verify_host_write;

use super::World;
use crate::declare::{
    Archetype, Component, Declares, Entity, EntityError, Manifest, Optional, evidence,
};
use crate::storage::{Moving, moving};

impl<M: Manifest> World<M> {
    /// How many entities there are, of all archetypes. A query's [`count`](crate::Query::count)
    /// gives those of one kind.
    ///
    /// ```
    #[doc = port!()]
    /// world.spawner::<dyn Wreck>().spawn((Hull(0), Scrap(4)));
    /// assert_eq!(world.entity_count(), 2);
    /// ```
    #[inline]
    pub fn entity_count(&self) -> usize {
        self.core.storage.entity_count()
    }

    /// Whether the handle is live: its entity has not been despawned, and is still an `A`.
    ///
    /// ```
    #[doc = port!()]
    /// assert!(world.contains(ship));
    /// world.despawn(ship)?;
    /// assert!(!world.contains(ship));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[inline]
    pub fn contains<A: Archetype + ?Sized>(&self, entity: Entity<A>) -> bool {
        self.core.storage.locate(entity).is_some()
    }

    /// A handle of the archetype `B` for the same entity, or `None` if the entity is gone or is not
    /// a `B`.
    ///
    /// ```
    #[doc = port!()]
    /// let something: Entity = ship.erase();
    /// assert_eq!(world.downcast::<dyn Ship>(something), Some(ship));
    /// assert_eq!(world.downcast::<dyn Wreck>(something), None);
    /// ```
    #[inline]
    pub fn downcast<B: Archetype + ?Sized>(
        &self,
        entity: Entity<impl ?Sized>,
    ) -> Option<Entity<B>> {
        self.core.storage.downcast(entity.raw)
    }

    /// The entity's component `T`, or `None` if the handle is stale or the entity lacks it. The
    /// handle's archetype must declare `T`.
    ///
    /// ```
    #[doc = port!()]
    /// assert_eq!(world.get::<Hull>(ship), Some(&Hull(10)));
    /// assert_eq!(world.get::<Docked>(ship), None);
    /// ```
    #[inline(always)]
    pub fn get<T: Component>(
        &self,
        entity: Entity<impl Archetype + Declares<T> + ?Sized>,
    ) -> Option<&T> {
        evidence::leave_inspected::<M, _, T>(entity);
        self.core.storage.get(entity)
    }

    /// As [`get`](Self::get), to change the component. A tracked one counts as changed. An indexed
    /// one is refused when the program is built: [`insert`](Self::insert) its new value.
    ///
    /// ```
    #[doc = port!()]
    /// if let Some(hull) = world.get_mut::<Hull>(ship) {
    ///     hull.0 -= 3;
    /// }
    /// assert_eq!(world.get::<Hull>(ship), Some(&Hull(7)));
    /// ```
    #[inline(always)]
    pub fn get_mut<T: Component>(
        &mut self,
        entity: Entity<impl Archetype + Declares<T> + ?Sized>,
    ) -> Option<&mut T> {
        const { verify_host_write(T::__DESC) };
        evidence::leave_inspected::<M, _, T>(entity);
        self.core.storage.get_mut(entity)
    }

    /// Whether the handle is live and the entity has the component.
    ///
    /// ```
    #[doc = port!()]
    /// assert!(world.has::<Hull>(ship) && !world.has::<Docked>(ship));
    /// ```
    #[inline]
    pub fn has<T: Component>(&self, entity: Entity<impl Archetype + Declares<T> + ?Sized>) -> bool {
        evidence::leave_inspected::<M, _, T>(entity);
        self.core.storage.find::<T>(entity).is_some()
    }

    /// Gives the entity a component that its archetype declares. Returns the value that this
    /// replaces, if there was one. A state takes the place of the entity's other state of that
    /// group, which is dropped.
    ///
    /// ```
    #[doc = port!()]
    /// assert_eq!(world.insert(ship, Docked)?, None);
    /// assert_eq!(world.insert(ship, Hull(20))?, Some(Hull(10)));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the handle is stale, or is erased and the entity's archetype does not declare `T`. Also
    /// if `T` is a relation whose target is gone, or that would close a cycle.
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
    /// ```
    #[doc = port!()]
    /// world.insert(ship, Docked)?;
    /// assert_eq!(world.remove::<Docked>(ship)?, Some(Docked));
    /// assert_eq!(world.remove::<Docked>(ship)?, None);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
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

    /// Removes the entity, and drops its components. The last entity of its archetype takes its
    /// place in the order of queries, as far as a `#[packed]` member allows. Relations that lead to it
    /// are removed, or end their entities.
    ///
    /// ```
    #[doc = port!()]
    /// world.despawn(ship)?;
    /// assert!(world.despawn(ship).is_err());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the handle is stale.
    #[inline]
    pub fn despawn(&mut self, entity: Entity<impl Archetype + ?Sized>) -> Result<(), EntityError> {
        self.core.storage.despawn(entity)
    }

    /// Despawns every entity that is an `A`, or of an archetype that extends it. `AnyArchetype`
    /// empties the world of entities, and leaves its resources.
    ///
    /// It has the effect of a [`despawn`](Self::despawn) of each, on relations and on what
    /// [`Removed`](crate::Removed) and [`Left`](crate::Left) read. Archetypes go in the manifest's
    /// order, and the entities of each from last to first.
    ///
    /// ```
    #[doc = port!()]
    /// let wreck = world.spawner::<dyn Wreck>().spawn((Hull(0), Scrap(4)));
    /// world.despawn_all::<dyn Ship>();
    /// assert!(!world.contains(ship) && world.contains(wreck));
    /// world.despawn_all::<AnyArchetype>();
    /// assert_eq!(world.entity_count(), 0);
    /// ```
    ///
    /// # Panics
    ///
    /// If a component's `Drop` does. The other entities are despawned first.
    pub fn despawn_all<A: Archetype + ?Sized>(&mut self) {
        self.core.storage.despawn_all::<A>();
    }
}
