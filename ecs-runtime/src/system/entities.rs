//! Checking handles inside a system.

use super::{PrepareContext, RunContext, SystemParam, also_in_each};
use crate::declare::{Access, Archetype, Entity};
use crate::storage::Storage;

/// System parameter: checks handles. It reads no component, so it conflicts with nothing.
///
/// It shows the world as the step began: deferred spawns and commands have not applied yet.
#[derive(Clone, Copy)]
pub struct Entities<'w>(&'w Storage);

impl Entities<'_> {
    /// Whether the handle is live: its entity exists, and is an `A`.
    #[inline]
    pub fn contains<A: Archetype + ?Sized>(&self, entity: Entity<A>) -> bool {
        self.0.locate(entity).is_some()
    }

    /// The entity as a `B`, if it exists and is one now, whatever the handle's own archetype.
    #[inline]
    pub fn downcast<B: Archetype + ?Sized>(
        &self,
        entity: Entity<impl ?Sized>,
    ) -> Option<Entity<B>> {
        self.0.downcast(entity.raw)
    }

    /// How many entities there are, of all archetypes.
    ///
    /// ```
    #[doc = port!()]
    /// #[system]
    /// fn charge(entities: Entities, mut fees: ResMut<Fees>) {
    ///     fees.0 += 5 * entities.len() as u32;
    /// }
    #[doc = then!(charge, "world.resources().fees.0 == 5")]
    /// ```
    #[inline]
    pub fn len(&self) -> usize {
        self.0.entity_count()
    }

    /// Whether there is no entity at all.
    ///
    /// ```
    #[doc = port!()]
    /// #[system]
    /// fn populate(entities: Entities, mut ships: Spawner<dyn Ship>) {
    ///     if entities.is_empty() {
    ///         ships.spawn(Hull(10));
    ///     }
    /// }
    #[doc = then!(populate, "world.entity_count() == 1")]
    /// ```
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }
}

// SAFETY: it reads only structure, which no system changes while it runs.
unsafe impl SystemParam for Entities<'_> {
    const ACCESS: Access = Access::Nothing;
    type Demands = ();
    type State = ();
    type Item<'w> = Entities<'w>;

    fn prepare(_: &mut PrepareContext<'_>) {}

    #[inline(always)]
    unsafe fn fetch<'w>((): &'w mut (), context: &'w RunContext<'w>) -> Entities<'w> {
        Entities(context.world.storage)
    }

    #[inline(always)]
    fn reborrow<'a>(item: &'a mut Entities<'_>) -> Entities<'a> {
        *item
    }
}

also_in_each!([] Entities<'_>);
