//! Deferred changes to existing entities.

use std::marker::PhantomData;

use super::{PrepareContext, RunContext, SystemParam, also_in_each};
use crate::declare::{Access, Archetype, Component, Declares, Entity, EntityError, Optional};
use crate::storage::{Command, Moving, Queue, Slots, Storage, moving};

/// System parameter: inserts, removes and despawns when the step ends, in the order recorded.
///
/// A command whose handle is stale by then is skipped, and listed in the tick's
/// [`Report`](crate::Report). To create or convert entities, use a [`Spawner`](crate::Spawner).
pub struct Commands<'w> {
    queue: &'w Queue,
    slots: &'w Slots,
}

impl Commands<'_> {
    /// Gives the entity a component that its archetype declares, in place of any that it has.
    ///
    /// ```
    #[doc = port!()]
    /// #[each(dyn Ship, filter = With<Docked>)]
    /// fn refit(ship: Entity<dyn Ship>, mut commands: Commands) {
    ///     commands.insert(ship, Hull(100));
    /// }
    #[doc = then!(refit, "world.get::<Hull>(ship) == Some(&Hull(100))")]
    /// ```
    #[inline]
    pub fn insert<T: Component>(
        &mut self,
        entity: Entity<impl Archetype + Declares<T> + ?Sized>,
        component: T,
    ) {
        moving!(component);
        self.slots.prefetch(entity.raw);
        self.queue.push(Insert(entity, PhantomData), component);
    }

    /// Takes away an optional component, if the entity has it.
    ///
    /// ```
    #[doc = port!()]
    /// #[each(dyn Ship, filter = With<Docked>)]
    /// fn set_sail(ship: Entity<dyn Ship>, mut commands: Commands) {
    ///     commands.remove::<Docked>(ship);
    /// }
    #[doc = then!(set_sail, "!world.has::<Docked>(ship)")]
    /// ```
    #[inline]
    pub fn remove<T: Component>(&mut self, entity: Entity<impl Archetype + Optional<T> + ?Sized>) {
        self.slots.prefetch(entity.raw);
        self.queue
            .push(Remove(entity, PhantomData::<T>), Moving::nothing());
    }

    /// Removes the entity, and drops its components.
    ///
    /// ```
    #[doc = port!()]
    /// #[each(dyn Ship)]
    /// fn scuttle(ship: Entity<dyn Ship>, hull: &Hull, mut commands: Commands) {
    ///     if hull.0 < 20 {
    ///         commands.despawn(ship);
    ///     }
    /// }
    #[doc = then!(scuttle, "!world.contains(ship)")]
    /// ```
    #[inline]
    pub fn despawn(&mut self, entity: Entity<impl Archetype + ?Sized>) {
        self.slots.prefetch(entity.raw);
        self.queue.push(Despawn(entity), Moving::nothing());
    }

    /// Despawns every entity that is an `A` when the command applies, as
    /// [`World::despawn_all`](crate::World::despawn_all) does. That includes the spawns recorded
    /// before it, and not those recorded after it.
    ///
    /// ```
    #[doc = port!()]
    /// #[system]
    /// fn restart(mut commands: Commands, mut ships: Spawner<dyn Ship>) {
    ///     commands.despawn_all::<dyn Ship>();
    ///     ships.spawn(Hull(100));
    /// }
    #[doc = then!(restart, "!world.contains(ship) && world.entity_count() == 1")]
    /// ```
    #[inline]
    pub fn despawn_all<A: Archetype + ?Sized>(&mut self) {
        self.queue
            .push(DespawnAll::<A>(PhantomData), Moving::nothing());
    }
}

struct Insert<A: ?Sized, T>(Entity<A>, PhantomData<T>);

impl<A: Archetype + ?Sized, T: Component> Command for Insert<A, T> {
    const NAME: &'static str = "insert";
    type Payload = T;

    #[inline(always)]
    fn apply(self, component: Moving<'_, T>, storage: &mut Storage) -> Result<(), EntityError> {
        storage.overwrite(self.0, component)
    }
}

struct Remove<A: ?Sized, T>(Entity<A>, PhantomData<T>);

impl<A: Archetype + ?Sized, T: Component> Command for Remove<A, T> {
    const NAME: &'static str = "remove";
    type Payload = ();

    #[inline(always)]
    fn apply(self, _: Moving<'_, ()>, storage: &mut Storage) -> Result<(), EntityError> {
        storage.remove::<A, T>(self.0).map(drop)
    }
}

struct Despawn<A: ?Sized>(Entity<A>);

impl<A: Archetype + ?Sized> Command for Despawn<A> {
    const NAME: &'static str = "despawn";
    type Payload = ();

    #[inline(always)]
    fn apply(self, _: Moving<'_, ()>, storage: &mut Storage) -> Result<(), EntityError> {
        storage.despawn(self.0)
    }
}

struct DespawnAll<A: ?Sized>(PhantomData<fn() -> *const A>);

impl<A: Archetype + ?Sized> Command for DespawnAll<A> {
    const NAME: &'static str = "despawn_all";
    type Payload = ();

    fn apply(self, _: Moving<'_, ()>, storage: &mut Storage) -> Result<(), EntityError> {
        storage.despawn_all::<A>();
        Ok(())
    }
}

// SAFETY: it reaches the system's own queue, and reads slots, which no running system changes.
unsafe impl SystemParam for Commands<'_> {
    const ACCESS: Access = Access::Commands;
    type Demands = ();
    type State = ();
    type Item<'w> = Commands<'w>;

    fn prepare(_: &mut PrepareContext<'_>) {}

    #[inline(always)]
    unsafe fn fetch<'w>((): &'w mut (), context: &'w RunContext<'w>) -> Commands<'w> {
        Commands {
            queue: context.queue,
            slots: context.world.storage.slots(),
        }
    }

    #[inline(always)]
    fn reborrow<'a>(item: &'a mut Commands<'_>) -> Commands<'a> {
        Commands { ..*item }
    }
}

also_in_each!([] Commands<'_>);
