//! The parameters that read one of the storage's logs: `Removed`, `Entered` and `Left`.

use std::marker::PhantomData;
use std::sync::Arc;

use super::{PrepareContext, RunContext, SystemParam, also_in_each};
use crate::base::{Channel, ReadPosition};
use crate::declare::{Access, Archetype, Entity, QueryDesc, Role, Terms, Tracked};
use crate::storage::Topic;

/// System parameter: the entities that have lost the tracked component `T`, by `remove`, `despawn`,
/// `convert` or a change of state.
///
/// ```
#[doc = port!()]
/// #[system]
/// fn insure(mut sunk: Removed<Hull>, mut fees: ResMut<Fees>) {
///     fees.0 += sunk.read().count() as u32;
/// }
#[doc = then!(insure, "world.resources().fees.0 == 0")]
/// ```
pub struct Removed<'w, T>(Reader<'w>, PhantomData<fn() -> T>);

/// System parameter: the entities that have become an `A`, by a spawn or by `convert`. A handle may
/// be stale by the time that it is read.
///
/// ```
#[doc = port!()]
/// use ecs_runtime::Entered;
///
/// #[system]
/// fn charge(mut arrivals: Entered<dyn Ship>, mut fees: ResMut<Fees>) {
///     fees.0 += 5 * arrivals.read().count() as u32;
/// }
#[doc = then!(charge, "world.resources().fees.0 == 5")]
/// ```
pub struct Entered<'w, A: ?Sized>(Reader<'w>, PhantomData<fn() -> *const A>);

/// System parameter: the entities that have stopped being an `A`, by `despawn`, by `convert`, or
/// because they went with the target of a relation. It is read as [`Entered`] is.
pub struct Left<'w, A: ?Sized>(Reader<'w>, PhantomData<fn() -> *const A>);

#[derive(Clone, Copy)]
struct Reader<'w> {
    log: &'w Channel<Entity>,
    position: &'w ReadPosition,
}

impl Topic {
    /// The log that a parameter reads, if it reads one.
    pub fn of(access: &Access) -> Option<Self> {
        match *access {
            Access::Removed(component) => Some(Self::Removed(component)),
            Access::Query(QueryDesc {
                binding,
                role: Role::Entered,
                ..
            }) => Some(Self::Entered(binding)),
            Access::Query(QueryDesc {
                binding,
                role: Role::Left,
                ..
            }) => Some(Self::Left(binding)),
            _ => None,
        }
    }
}

/// To the rules it is a query with no terms, so the manifest must have an `A`.
const fn of_kind<A: Archetype + ?Sized>(role: Role) -> Access {
    Access::Query(QueryDesc {
        binding: A::__DESC,
        role,
        ..Terms::NONE.unbound()
    })
}

macro_rules! log_readers {
    ($($name:ident<$of:ident $(: ?$sized:ident)?> [$($bounds:tt)*] => $item:ty, $access:expr, $example:literal;)*) => {$(
        impl<$of $(: ?$sized)?> $name<'_, $of> {
            /// The unread entities, oldest first. Those that the iterator does not yield stay unread.
            #[inline]
            pub fn read(&mut self) -> impl ExactSizeIterator<Item = $item> {
                let Reader { log, position } = self.0;
                log.read(position).map(|entity| Entity::new(entity.raw))
            }

            /// Whether this reader has no unread entity. Asking reads none: see
            /// [`clear`](Self::clear) for an example.
            #[inline]
            pub fn is_empty(&self) -> bool {
                self.0.log.is_all_read(self.0.position)
            }

            /// Counts all entities so far as read by this reader, in constant time. Other readers
            /// still get them.
            ///
            /// ```
            #[doc = port!()]
            #[doc = concat!("# use ecs_runtime::", stringify!($name), ";")]
            /// /// One fee, however many ships there were.
            /// #[system]
            #[doc = concat!("fn charge(mut ships: ", stringify!($name), "<", $example, ">, mut fees: ResMut<Fees>) {")]
            ///     if !ships.is_empty() {
            ///         ships.clear();
            ///         fees.0 += 5;
            ///     }
            /// }
            /// # #[manifest(archetypes(Ship), systems(charge))] struct Bay { fees: Fees }
            /// # let mut world = World::new(Bay { fees: Fees(0) });
            ///
            /// world.spawner::<dyn Ship>().spawn_batch([Hull(1), Hull(2)]);
            /// world.despawn_all::<dyn Ship>();
            /// world.tick()?;
            /// world.tick()?;
            /// assert_eq!(world.resources().fees.0, 5);
            /// # Ok::<(), Box<dyn std::error::Error>>(())
            /// ```
            #[inline]
            pub fn clear(&mut self) {
                self.0.log.mark_all_read(self.0.position);
            }

            /// How many this reader has missed in all, as for
            /// [`MessageReader::lost`](crate::MessageReader::lost).
            pub fn lost(&self) -> u64 {
                self.0.position.lost()
            }
        }

        // SAFETY: it reads a log that is written only between steps.
        unsafe impl<$of: $($bounds)*> SystemParam for $name<'_, $of> {
            const ACCESS: Access = $access;
            type Demands = ();
            /// The number of the log, and the reader's place in it.
            type State = (usize, Arc<ReadPosition>);
            type Item<'w> = $name<'w, $of>;

            fn prepare(context: &mut PrepareContext<'_>) -> Self::State {
                subscribe(&Self::ACCESS, context)
            }

            #[inline]
            unsafe fn fetch<'w>((log, position): &'w mut Self::State, context: &'w RunContext<'w>) -> Self::Item<'w> {
                let log = context.world.storage.log(*log);
                $name(Reader { log, position }, PhantomData)
            }

            #[inline(always)]
            fn reborrow<'a>(item: &'a mut Self::Item<'_>) -> Self::Item<'a> {
                $name(item.0, PhantomData)
            }
        }
    )*};
}

// Each ends with the type argument for the example in its docs.
log_readers! {
    Removed<T> [Tracked] => Entity, Access::Removed(T::__DESC), "Hull";
    Entered<A: ?Sized> [Archetype + ?Sized] => Entity<A>, of_kind::<A>(Role::Entered), "dyn Ship";
    Left<A: ?Sized> [Archetype + ?Sized] => Entity, of_kind::<A>(Role::Left), "dyn Ship";
}

fn subscribe(access: &Access, context: &mut PrepareContext<'_>) -> (usize, Arc<ReadPosition>) {
    let log = context
        .storage
        .start_log(Topic::of(access).expect("it reads a log"));
    (
        log,
        context.storage.log_mut(log).subscribe(context.every_tick),
    )
}

also_in_each!([T] Removed<'_, T>);
also_in_each!([B: ?Sized] Entered<'_, B>);
also_in_each!([B: ?Sized] Left<'_, B>);
