//! Typed handles.

use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::marker::PhantomData;

use super::{AnyArchetype, Archetype, Extends};
use crate::base::RawEntity;

/// A handle to an entity that is an `A`.
///
/// It is 8 bytes, and so is an `Option` of it. It is live whenever its entity exists and is an
/// `A`; a stale one gives `None` or an error. A handle from another world is memory-safe, and may
/// name an unrelated `A`.
///
/// As query data, plain `Entity` yields a handle of the query's binding.
///
/// ```
/// # use ecs_runtime::prelude::*;
/// # #[derive(Component)] struct Hull(u32);
/// # #[archetype] trait Ship { fn hull(&self) -> &Hull; }
/// # #[manifest(archetypes(Ship), systems())] struct Port;
/// # let mut world = World::new(Port);
/// let ship: Entity<dyn Ship> = world.spawner::<dyn Ship>().spawn(Hull(10));
/// let erased: Entity = ship.erase();
/// assert_eq!(world.downcast::<dyn Ship>(erased), Some(ship));
///
/// world.despawn(ship)?;
/// assert!(world.get::<Hull>(ship).is_none());
/// # Ok::<(), ecs_runtime::EntityError>(())
/// ```
#[repr(transparent)]
pub struct Entity<A: ?Sized = AnyArchetype> {
    pub(crate) raw: RawEntity,
    archetype: PhantomData<fn() -> *const A>,
}

impl<A: ?Sized> Entity<A> {
    #[inline(always)]
    pub(crate) fn new(raw: RawEntity) -> Self {
        Self {
            raw,
            archetype: PhantomData,
        }
    }

    /// A number that no other entity of this world ever has. It survives `convert`.
    #[inline]
    pub fn id(self) -> u64 {
        self.raw.id()
    }

    /// Whether both handles name one entity. Unlike with `==`, they may be of different archetypes.
    /// It does not ask whether either is live.
    ///
    /// ```
    #[doc = port!()]
    /// let wreck = world.spawner::<dyn Wreck>().convert(ship, Scrap(4))?;
    /// assert!(wreck.same_as(ship) && wreck.same_as(ship.erase()));
    /// let other = world.spawner::<dyn Ship>().spawn(Hull(10));
    /// assert!(!wreck.same_as(other));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[inline]
    pub fn same_as(self, other: Entity<impl ?Sized>) -> bool {
        self.raw == other.raw
    }

    /// Forgets the archetype. Changes through the result are checked at run time.
    #[inline]
    pub fn erase(self) -> Entity {
        Entity::new(self.raw)
    }

    /// The same entity, as one of its archetype's ancestors.
    #[inline]
    pub fn upcast<B: Archetype + ?Sized>(self) -> Entity<B>
    where
        A: Extends<B>,
    {
        Entity::new(self.raw)
    }
}

impl Entity {
    /// The erased handle with this [`id`](Self::id), such as an `entity_id` from a history's table.
    ///
    /// It is `None` for a number that no entity can have. Otherwise the handle may still be stale.
    ///
    /// ```
    /// # use ecs_runtime::prelude::*;
    /// # #[derive(Component)] struct Hull(u32);
    /// # #[archetype] trait Ship { fn hull(&self) -> &Hull; }
    /// # #[manifest(archetypes(Ship), systems())] struct Port;
    /// # let mut world = World::new(Port);
    /// let ship = world.spawner::<dyn Ship>().spawn(Hull(10));
    /// let found = Entity::from_id(ship.id()).unwrap();
    /// assert_eq!(world.downcast::<dyn Ship>(found), Some(ship));
    ///
    /// world.despawn(ship)?;
    /// for id in [ship.id(), ship.id() + 1, ship.id() + (1 << 32), 0, u64::MAX] {
    ///     assert!(Entity::from_id(id).is_none_or(|entity| !world.contains(entity)));
    /// }
    /// # Ok::<(), ecs_runtime::EntityError>(())
    /// ```
    #[inline]
    pub fn from_id(id: u64) -> Option<Self> {
        RawEntity::from_id(id).map(Self::new)
    }
}

impl<A: ?Sized> Clone for Entity<A> {
    #[inline]
    fn clone(&self) -> Self {
        *self
    }
}

impl<A: ?Sized> Copy for Entity<A> {}

impl<A: ?Sized> PartialEq for Entity<A> {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.raw == other.raw
    }
}

impl<A: ?Sized> Eq for Entity<A> {}

impl<A: ?Sized> PartialOrd for Entity<A> {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

/// Handles order by [`id`](Entity::id).
impl<A: ?Sized> Ord for Entity<A> {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        self.raw.cmp(&other.raw)
    }
}

impl<A: ?Sized> Hash for Entity<A> {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.raw.hash(state);
    }
}

/// Shows the slot, and after `v` how often the slot was used before.
impl<A: ?Sized> fmt::Debug for Entity<A> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Entity({}v{})", self.raw.index(), self.id() >> 32)
    }
}

/// A handle is stored as its [`id`](Entity::id).
#[cfg(feature = "serde")]
impl<A: ?Sized> serde::Serialize for Entity<A> {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_u64(self.id())
    }
}

#[cfg(feature = "serde")]
impl<'de, A: ?Sized> serde::Deserialize<'de> for Entity<A> {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        use serde::de::{Error, Unexpected};
        let id = u64::deserialize(deserializer)?;
        let raw = RawEntity::from_id(id);
        raw.map(Self::new)
            .ok_or_else(|| Error::invalid_value(Unexpected::Unsigned(id), &"an entity id"))
    }
}
