//! One entity, seen through its archetype's trait.

use std::fmt;
use std::marker::PhantomData;

use super::Row;
use super::data::{QueryData, ReadOnly, read_only_data};
use super::fetch::{Fetch, TableAccess};
use super::row::RowRef;
use crate::declare::{AnyArchetype, Declares, Entity, Is, Optional, Requires, Seal, Terms};
use crate::storage::Table;

/// One entity, as a value that implements the trait of its archetype `A` and of all its ancestors.
///
/// It is a query's default data, and reads every component that the binding declares. As query
/// data, plain `View` yields a view of the query's binding.
///
/// ```
/// # use ecs_runtime::prelude::*;
/// # #[derive(Component)] struct Hull(u32);
/// # #[archetype] trait Ship { fn hull(&self) -> &Hull; }
/// fn is_afloat(ship: &impl Ship) -> bool {
///     ship.hull().0 > 0
/// }
/// # #[manifest(archetypes(Ship), systems())] struct Port;
/// # let mut world = World::new(Port);
/// let ship = world.spawner::<dyn Ship>().spawn(Hull(10));
/// assert!(world.view(ship).is_some_and(|view| is_afloat(&view)));
/// ```
pub struct View<'w, A: ?Sized = AnyArchetype> {
    row: RowRef<'w>,
    archetype: PhantomData<fn() -> *const A>,
}

// SAFETY: it is shared access to components, which are `Sync`, and to a table's structure, which
// nothing changes while the view lives.
unsafe impl<A: ?Sized> Send for View<'_, A> {}
// SAFETY: as for `Send`.
unsafe impl<A: ?Sized> Sync for View<'_, A> {}

impl<'w, A: ?Sized> View<'w, A> {
    /// # Safety
    ///
    /// The row must be live, and for `'w` nothing may write its components that `A` declares.
    #[inline(always)]
    pub(crate) unsafe fn new(table: &'w Table, row: usize) -> Self {
        Self {
            row: RowRef { table, row },
            archetype: PhantomData,
        }
    }
}

impl<A: ?Sized> Clone for View<'_, A> {
    #[inline]
    fn clone(&self) -> Self {
        *self
    }
}

impl<A: ?Sized> Copy for View<'_, A> {}

impl<A: ?Sized> fmt::Debug for View<'_, A> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let RowRef { table, row } = self.row;
        let entity: Entity = Entity::new(table.entities()[row]);
        f.debug_tuple(table.name()).field(&entity).finish()
    }
}

// SAFETY: it matches every row, and `Terms::View` reads all that the binding declares.
unsafe impl<A: ?Sized, B: ?Sized> Fetch<A> for View<'_, B> {
    const TERMS: Terms = Terms::View;
    type Demands = ();
    type Columns = *const Table;

    #[inline(always)]
    fn open(access: TableAccess<'_>) -> *const Table {
        access.table
    }
}

read_only_data!(
    impl[A: ?Sized, B: ?Sized] View<'_, B> => for<'w> View<'w, A>,
    |table, row| View::new(&**table, row)
);

// SAFETY: a view has no way to write.
unsafe impl<B: ?Sized> ReadOnly for View<'_, B> {}

// SAFETY: `new` was promised that what `A` declares can be read.
unsafe impl<A: Row + ?Sized> Row for View<'_, A> {
    #[inline(always)]
    fn __row(&self) -> RowRef<'_> {
        self.row
    }
}

/// A view has the markers of its archetype. `AnyArchetype` claims every component, but is no `Row`.
macro_rules! inherit_markers {
    ($($marker:path $(=> $seal:ident)?),*) => {$(
        #[diagnostic::do_not_recommend]
        // SAFETY: the view is of an `A`.
        unsafe impl<A: Row + $marker + ?Sized, T> $marker for View<'_, A> {
            $(fn $seal(&self, _: Seal) {})?
        }
    )*};
}

inherit_markers!(Is<T>, Declares<T> => __seal, Requires<T>, Optional<T> => __seal_optional);
