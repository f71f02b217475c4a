//! Finding entities by the value of an indexed component.

use std::fmt;
use std::marker::PhantomData;

use crate::base::Invariant;
use crate::declare::{Acyclic, Archetype, Entity, Indexed};
use crate::storage::{IndexRef, Storage};

/// Finds the entities that are an `A` by the value of their [indexed](Indexed) component `T`.
///
/// It is a system parameter, and [`World::lookup`](crate::World::lookup) gives one to the host. An
/// indexed component changes only between steps, so a lookup is never stale and conflicts with
/// nothing.
///
/// ```
/// use ecs_runtime::{Lookup, prelude::*};
///
/// #[derive(Component, Clone, PartialEq, Eq, Hash)]
/// #[component(indexed)]
/// struct Cell(i32, i32);
///
/// #[archetype]
/// trait Mine {
///     fn cell(&self) -> &Cell;
/// }
///
/// #[archetype]
/// trait Ship {
///     fn cell(&self) -> &Cell;
/// }
///
/// #[each(dyn Mine)]
/// fn explode(cell: &Cell, ships: Lookup<dyn Ship, Cell>, mut commands: Commands) {
///     for ship in ships.of(cell) {
///         commands.despawn(ship);
///     }
/// }
/// # #[manifest(archetypes(Mine, Ship), systems(explode))] struct Sea;
/// # let mut world = World::new(Sea);
/// # world.spawner::<dyn Mine>().spawn(Cell(1, 2));
/// # let [hit, missed] = [Cell(1, 2), Cell(0, 0)].map(|cell| world.spawner::<dyn Ship>().spawn(cell));
/// # world.tick().unwrap();
/// # assert!(!world.contains(hit) && world.contains(missed));
/// ```
pub struct Lookup<'w, A: ?Sized, T> {
    index: IndexRef<'w, T>,
    types: Invariant<A, T>,
}

impl<A: ?Sized, T> Clone for Lookup<'_, A, T> {
    #[inline]
    fn clone(&self) -> Self {
        *self
    }
}

impl<A: ?Sized, T> Copy for Lookup<'_, A, T> {}

/// Shows the names of the binding and the component, and no key.
impl<A: Archetype + ?Sized, T: Indexed> fmt::Debug for Lookup<'_, A, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Lookup")
            .field("binding", &A::__TYPE.name)
            .field("component", &T::__TYPE.name)
            .finish()
    }
}

impl<'w, A: Archetype + ?Sized, T: Indexed> Lookup<'w, A, T> {
    #[inline(always)]
    pub(crate) fn new(storage: &'w Storage) -> Self {
        Self {
            index: IndexRef::new(storage),
            types: PhantomData,
        }
    }

    /// The `A`s whose `T` is equal to `key`, in the order in which they got that value. The key of a
    /// relation is the handle of its target.
    #[inline]
    pub fn of(&self, key: &T::Key) -> impl Iterator<Item = Entity<A>> + Clone + use<'w, A, T> {
        self.index.holders(key)
    }
}

impl<'w, A: Archetype + ?Sized, Target: ?Sized, T: Indexed<Key = Entity<Target>>> Lookup<'w, A, T> {
    /// The `A`s whose relation leads to `root`, directly or through other entities. They come depth
    /// first, each before those that lead to it. `root` itself is left out.
    ///
    /// ```
    /// # use ecs_runtime::prelude::*;
    /// #[derive(Component)]
    /// #[component(relation(acyclic))]
    /// struct Tows(Entity<dyn Ship>);
    /// # #[archetype] trait Ship { fn tows(&self) -> Option<&Tows>; }
    /// # #[manifest(archetypes(Ship))] struct Sea;
    /// # let mut world = World::new(Sea);
    ///
    /// let mut ships = world.spawner::<dyn Ship>();
    /// let barge = ships.spawn(());
    /// let tug = ships.spawn(Tows(barge));
    /// let pilot = ships.spawn(Tows(tug));
    ///
    /// let lines = world.lookup::<dyn Ship, Tows>();
    /// assert!(lines.descendants(&barge).eq([tug, pilot]));
    /// assert!(lines.ancestors(&pilot).eq([tug, barge]));
    /// ```
    #[inline]
    pub fn descendants<B: ?Sized>(
        &self,
        root: &Entity<B>,
    ) -> impl Iterator<Item = Entity<A>> + Clone + use<'w, A, Target, T, B>
    where
        T: Acyclic,
    {
        self.index.descendants(root.raw)
    }

    /// The target of the entity's relation, then the target of that one's, and so on.
    #[inline]
    pub fn ancestors<B: ?Sized>(
        &self,
        entity: &Entity<B>,
    ) -> impl Iterator<Item = Entity<Target>> + Clone + use<'w, A, Target, T, B>
    where
        T: Acyclic,
    {
        self.index.ancestors(entity.raw).map(Entity::new)
    }
}
