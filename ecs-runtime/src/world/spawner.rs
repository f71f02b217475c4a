//! The host's spawns and conversions, which happen at once.

use super::World;
use crate::build_check::verify_conversion;
use crate::contract::{Complete, Distinct, Fits, Registers};
use crate::storage::{Bundle, Proof, TableMut, moving};
use crate::{Archetype, Entity, EntityError, Manifest, Spawned};

/// Makes entities of the concrete archetype `A` at once. [`World::spawner`] gives it.
pub struct WorldSpawner<'w, A: ?Sized>(TableMut<'w, A>);

impl<M: Manifest> World<M> {
    /// Spawns, or converts to, an archetype that the manifest lists.
    #[inline]
    pub fn spawner<A: Archetype + ?Sized>(&mut self) -> WorldSpawner<'_, A>
    where
        M: Registers<A>,
    {
        let storage = &mut self.core.storage;
        let table = storage.table_mut(storage.position_of_table::<A>());
        WorldSpawner(table.expect("the manifest lists the archetype"))
    }
}

impl<A: Archetype + ?Sized> WorldSpawner<'_, A> {
    /// Makes room for this many more entities.
    pub fn reserve(&mut self, additional: usize) {
        self.0.reserve(additional);
    }

    /// Spawns an entity from a component or nested tuples, in any order: every required component,
    /// and any optional ones, as `T` or `Option<T>`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn spawn<B, EachComponentGivenOnlyOnce>(&mut self, components: B) -> Entity<A>
    where
        B: Bundle + Fits<A>,
        A: Complete<B, A, EachComponentGivenOnlyOnce>,
    {
        moving!(components);
        Entity::new(self.0.spawn(Proof::new(), components))
    }

    /// Spawns an entity for each item, whether or not the returned handles are used.
    #[inline]
    pub fn spawn_batch<B, EachComponentGivenOnlyOnce>(
        &mut self,
        batch: impl IntoIterator<Item = B>,
    ) -> Spawned<'_, A>
    where
        B: Bundle + Fits<A>,
        A: Complete<B, A, EachComponentGivenOnlyOnce>,
    {
        let first = self.0.entities().len();
        self.0.spawn_batch(Proof::new(), batch.into_iter());
        Spawned::new(&self.0.entities()[first..])
    }

    /// Turns an entity into an `A`. It keeps its id and each component that `A` declares, and
    /// drops the rest. `components` must hold what `A` requires beyond the handle's contract; a
    /// given value replaces the entity's own, and `None` leaves that.
    ///
    /// # Errors
    ///
    /// If the handle is stale, or is erased and a required component is missing.
    pub fn convert<From, B, EachComponentGivenOnlyOnce>(
        &mut self,
        entity: Entity<From>,
        components: B,
    ) -> Result<Entity<A>, EntityError>
    where
        From: Archetype + ?Sized,
        B: Bundle + Fits<A> + Distinct<B, EachComponentGivenOnlyOnce>,
    {
        const { verify_conversion(From::__DESC, A::__DESC, &B::TERMS) };
        moving!(components);
        self.0.convert(entity, components)?;
        Ok(Entity::new(entity.raw))
    }
}
