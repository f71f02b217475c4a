//! The host's spawns and conversions, which happen at once.

use contracts_model::verify::verify_conversion;

use super::World;
use crate::declare::{
    Archetype, Distinct, Entity, EntityError, Fits, Known, Manifest, Proves, Registers, Spawned,
};
use crate::storage::{Bundle, Proof, TableMut, moving};

/// Makes entities of the concrete archetype `A` at once. [`World::spawner`] gives it.
pub struct WorldSpawner<'w, A: ?Sized>(TableMut<'w, A>);

impl<M: Manifest> World<M> {
    /// Gives the means to spawn entities of the archetype `A`, or to convert others to it. The
    /// manifest must list `A`.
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

    /// Spawns an entity, and returns its handle. `components` is a component or a tuple of them, in
    /// any order: every required one, and any optional ones as `T` or `Option<T>`. Tuples may nest,
    /// and a struct with `#[derive(Bundle)]` counts as the tuple of its fields.
    ///
    /// ```
    #[doc = port!()]
    /// let docked = world.spawner::<dyn Ship>().spawn((Hull(5), Docked));
    /// assert!(world.has::<Docked>(docked));
    /// ```
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn spawn<B, EachComponentOnceAndOneStatePerGroup>(&mut self, components: B) -> Entity<A>
    where
        B: Bundle,
        Known: Proves<B, A, EachComponentOnceAndOneStatePerGroup>,
    {
        moving!(components);
        Entity::new(self.0.spawn(Proof::new(), components))
    }

    /// Spawns an entity for each item, faster than one by one. They are all spawned whether or not
    /// the returned handles are used.
    ///
    /// ```
    #[doc = port!()]
    /// let fleet: Vec<_> = world.spawner::<dyn Ship>().spawn_batch((1..=3).map(Hull)).collect();
    /// assert_eq!(world.get::<Hull>(fleet[2]), Some(&Hull(3)));
    /// ```
    #[inline]
    pub fn spawn_batch<B, EachComponentOnceAndOneStatePerGroup>(
        &mut self,
        batch: impl IntoIterator<Item = B>,
    ) -> Spawned<'_, A>
    where
        B: Bundle,
        Known: Proves<B, A, EachComponentOnceAndOneStatePerGroup>,
    {
        Spawned::new(self.0.spawn_batch(Proof::new(), batch.into_iter()))
    }

    /// Turns an entity into an `A`. It keeps its id and each component that `A` declares, and
    /// drops the rest. `components` must hold what `A` requires beyond the handle's contract; a
    /// given value replaces the entity's own, and `None` leaves that.
    ///
    /// ```
    #[doc = port!()]
    /// let wreck = world.spawner::<dyn Wreck>().convert(ship, Scrap(4))?;
    /// assert_eq!(world.get::<Hull>(wreck), Some(&Hull(10)));
    /// assert!(!world.contains(ship));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the handle is stale, or is erased and a required component or a state is missing, or a
    /// given relation is refused.
    pub fn convert<From, B, EachComponentGivenOnlyOnce>(
        &mut self,
        entity: Entity<From>,
        components: B,
    ) -> Result<Entity<A>, EntityError>
    where
        From: Archetype + ?Sized,
        B: Bundle + Fits<A> + Distinct<B, EachComponentGivenOnlyOnce>,
    {
        const { verify_conversion(From::__DESC, A::__DESC, B::__TERMS) };
        moving!(components);
        self.0.convert(entity, components)?;
        Ok(Entity::new(entity.raw))
    }
}
