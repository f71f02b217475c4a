//! Reading and writing the rows that match.
//!
//! A [`Query`] is the right to reach its rows. Whoever makes one has shown that nothing else
//! conflicts with it, and its methods hand out mutable items only through `&mut self`.

#![allow(unsafe_code)]

mod block;
mod components;
mod cursor;
mod data;
mod drive;
mod error;
mod fetch;
mod filter;
mod items;
mod iter;
mod lookup;
mod mutable;
mod option;
mod pairs;
mod row;
mod run;
mod scan;
mod sealed;
mod span;
mod stage;
mod starts;
#[cfg(test)]
mod tests;
mod view;

use std::fmt;
use std::marker::PhantomData;

pub use block::BlockData;
pub use data::{Handle, Has, QueryData, ReadOnly};
pub use error::QueryError;
pub use fetch::Fetch;
pub use filter::{Added, Changed, Exact, Except, Or, QueryFilter, With, Without};
pub use iter::{Iter, IterMut};
pub use lookup::Lookup;
pub use mutable::Mut;
pub use row::{MemberComponent, Row, Specific};
pub use view::View;

use self::cursor::Cursor;
use self::scan::Scan;
use self::starts::{OnlyTable, Starts};
use crate::base::{Executor, Invariant, RawEntity, keep_scalar};
use crate::declare::{Archetype, Entity, QueryDesc, Role};
use crate::storage::{ChangeWindow, Storage, Table};

/// Where a query's rows come from.
#[derive(Clone, Copy)]
pub(crate) struct QuerySource<'w> {
    pub storage: &'w Storage,
    pub executor: &'w Executor,
    /// Positions of tables under the binding: at least those that can match, each once.
    pub tables: &'w [u32],
    pub window: ChangeWindow,
}

impl<'w> QuerySource<'w> {
    #[inline(always)]
    fn table(&self, position: u32) -> &'w Table {
        &self.storage.tables()[position as usize]
    }

    #[inline(always)]
    fn each_table(self) -> impl Iterator<Item = &'w Table> {
        let all = self.storage.tables();
        // SAFETY: `Query::new` was promised positions of this storage's tables.
        self.tables
            .iter()
            .map(|&position| unsafe { all.get_unchecked(position as usize) })
    }
}

/// The entities that are an `A`, have the [data](QueryData) `D` and pass the [filter](QueryFilter)
/// `F`.
///
/// It visits archetypes in the manifest's order, and each archetype's entities in row order.
///
/// ```
/// # use ecs_runtime::prelude::*;
/// # #[derive(Component)] struct Hull(u32);
/// # #[derive(Component)] struct Docked;
/// #[archetype]
/// trait Ship {
///     fn hull(&self) -> &Hull;
///     fn docked(&self) -> Option<&Docked>;
/// }
///
/// #[system]
/// fn repair(mut hulls: Query<dyn Ship, &mut Hull, With<Docked>>) {
///     for hull in &mut hulls {
///         hull.0 += 1;
///     }
/// }
/// # #[manifest(archetypes(Ship), systems(repair))] struct Port;
/// # let mut world = World::new(Port);
/// # let ship = world.spawner::<dyn Ship>().spawn((Hull(1), Docked));
/// # world.tick().unwrap();
/// # assert_eq!(world.get::<Hull>(ship).unwrap().0, 2);
/// ```
pub struct Query<'w, A: ?Sized, D = View<'static>, F = ()> {
    source: QuerySource<'w>,
    only: Option<OnlyTable<'w>>,
    types: Invariant<A, (D, F)>,
}

impl<'w, A: Archetype + ?Sized, D: QueryData<A>, F: QueryFilter<A>> Query<'w, A, D, F> {
    pub(crate) const DESC: QueryDesc = QueryDesc {
        binding: A::__DESC,
        data: D::TERMS,
        filter: F::TERMS,
        role: Role::Rows,
    };

    /// # Safety
    ///
    /// The source's tables must be its storage's. For `'w`, no other access may conflict with the
    /// query, nor the query with itself.
    #[inline(always)]
    pub(crate) unsafe fn new(source: QuerySource<'w>) -> Self {
        let (mut only, mut starts) = (None, Starts::UNKNOWN);
        if let &[position] = source.tables {
            // SAFETY: the caller's promise.
            let table = unsafe { source.storage.tables().get_unchecked(position as usize) };
            if Scan::<A, D, F>::open_dense(table, &source.window, &mut starts).is_some() {
                only = Some(OnlyTable::new(table, position, starts));
            }
        }
        Self {
            source,
            only,
            types: PhantomData,
        }
    }

    /// # Safety
    ///
    /// The caller has the query exclusively while the copy lives, or the query only reads.
    #[inline(always)]
    pub(crate) unsafe fn alias(&self) -> Query<'_, A, D, F> {
        Query { ..*self }
    }

    /// Iterates over the data of each matching entity, read-only: `&mut T` and `Mut<T>` yield `&T`.
    ///
    /// ```
    #[doc = port!()]
    /// let hulls = world.query::<dyn Ship, &Hull>();
    /// assert_eq!(hulls.iter().map(|hull| hull.0).sum::<u32>(), 10);
    /// ```
    #[inline(always)]
    pub fn iter(&self) -> Iter<'w, '_, A, D, F> {
        Iter::new(Cursor::new(self.source, false))
    }

    /// Iterates over the data of each matching entity. [`for_each`](Self::for_each) is faster where
    /// there is little to do for each.
    ///
    /// ```
    #[doc = port!()]
    /// let mut hulls = world.query_mut::<dyn Ship, &mut Hull>();
    /// if let Some(weakest) = hulls.iter_mut().min_by_key(|hull| hull.0) {
    ///     weakest.0 += 1;
    /// }
    /// assert_eq!(hulls.single()?, &Hull(11));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[inline(always)]
    pub fn iter_mut(&mut self) -> IterMut<'_, A, D, F> {
        // SAFETY: the query is borrowed exclusively.
        unsafe { self.alias() }.into_iter()
    }

    /// Calls `body` for each matching entity, in a loop that is compiled for the CPU's vector
    /// instructions.
    ///
    /// ```
    #[doc = port!()]
    /// world.query_mut::<dyn Ship, &mut Hull>().for_each(|hull| hull.0 += 1);
    /// assert_eq!(world.get::<Hull>(ship), Some(&Hull(11)));
    /// ```
    #[inline]
    pub fn for_each(&mut self, mut body: impl for<'a> FnMut(D::Item<'a>)) {
        let Ok(()) = self.try_rows(
            #[inline(always)]
            move |item| {
                body(item);
                Ok::<(), std::convert::Infallible>(())
            },
        );
    }

    /// As [`for_each`](Self::for_each), with large tables split across the world's
    /// [threads](crate::World::set_threads).
    #[inline]
    pub fn par_for_each(&mut self, body: impl for<'a> Fn(D::Item<'a>) + Sync) {
        let Ok(()) = self.try_rows_partitioned(
            #[inline(always)]
            move |item| {
                body(item);
                Ok::<(), std::convert::Infallible>(())
            },
        );
    }

    /// Calls `fetch` with the columns and the row of the entity, if it matches.
    #[inline(always)]
    fn find<R>(&self, entity: RawEntity, fetch: impl FnOnce(&D::Columns, usize) -> R) -> Option<R> {
        let source = &self.source;
        if let Some(only) = &self.only {
            let row = some!(source.storage.slots().row_in(entity, only.position));
            let columns =
                Scan::<A, D, F>::open_dense(only.table, &source.window, &mut only.starts());
            // With AVX-512 a loop of lookups could use gathers, which are slower than single loads.
            return Some(fetch(&some!(columns), keep_scalar(row)));
        }
        let (table, row) = some!(source.storage.locate(Entity::<A>::new(entity)));
        let columns = Scan::<A, D, F>::open_for_row(table, &source.window);
        // SAFETY: the row is live, and the query may read its stamps.
        let matches = unsafe { Scan::<A, D, F>::matches(&columns, row) };
        some_if!(matches, fetch(&columns.0, row))
    }

    /// The data of one entity, read-only, or `None` if the entity is gone or does not match. The
    /// handle may be of any archetype.
    ///
    /// ```
    #[doc = port!()]
    /// assert_eq!(world.query::<dyn Ship, &Hull>().get(ship), Some(&Hull(10)));
    /// assert_eq!(world.query::<dyn Ship, &Docked>().get(ship), None);
    /// ```
    #[inline(always)]
    pub fn get(&self, entity: Entity<impl ?Sized>) -> Option<D::ReadItem<'w, '_>> {
        self.find(
            entity.raw,
            #[inline(always)]
            // SAFETY: the row matches, and the query is borrowed for as long as its writes must wait.
            |columns, row| unsafe { D::read(columns, row) },
        )
    }

    /// As [`get`](Self::get), with the access that the query asks for.
    ///
    /// ```
    #[doc = port!()]
    /// let mut hulls = world.query_mut::<dyn Ship, &mut Hull>();
    /// hulls.get_mut(ship).unwrap().0 = 0;
    /// assert_eq!(hulls.get(ship), Some(&Hull(0)));
    /// ```
    #[inline(always)]
    pub fn get_mut(&mut self, entity: Entity<impl ?Sized>) -> Option<D::Item<'_>> {
        self.find(
            entity.raw,
            #[inline(always)]
            // SAFETY: the row matches, and the query is borrowed exclusively.
            |columns, row| unsafe { D::fetch_one(columns, row) },
        )
    }

    /// As [`get_mut`](Self::get_mut), for several entities at once.
    ///
    /// ```
    #[doc = port!()]
    /// let other = world.spawner::<dyn Ship>().spawn(Hull(1));
    /// let mut hulls = world.query_mut::<dyn Ship, &mut Hull>();
    /// let [first, second] = hulls.get_disjoint_mut([ship, other])?;
    /// std::mem::swap(first, second);
    /// assert_eq!(hulls.get(ship), Some(&Hull(1)));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If one of them does not match, or is given twice.
    pub fn get_disjoint_mut<const N: usize>(
        &mut self,
        entities: [Entity<impl ?Sized>; N],
    ) -> Result<[D::Item<'_>; N], QueryError> {
        let entities = entities.map(Entity::erase);
        let rows = entities.map(|entity| self.find(entity.raw, |&columns, row| (columns, row)));
        for (position, &entity) in entities.iter().enumerate() {
            if rows[position].is_none() {
                return Err(QueryError::NoMatch { entity });
            }
            if entities[..position].contains(&entity) {
                return Err(QueryError::Repeated { entity });
            }
        }
        Ok(rows.map(|found| {
            let (columns, row) = found.expect("each was found above");
            // SAFETY: the rows match and differ, and the query is borrowed exclusively.
            unsafe { D::fetch_one(&columns, row) }
        }))
    }

    /// Whether the entity matches. The handle may be of any archetype.
    #[inline(always)]
    pub fn contains(&self, entity: Entity<impl ?Sized>) -> bool {
        self.find(entity.raw, |_, _| ()).is_some()
    }

    fn only(&self) -> Result<(D::Columns, usize), QueryError> {
        let binding = A::__DESC.map_or("entity", |binding| binding.ty.name);
        let mut cursor = Cursor::<A, D, F>::new(self.source, false);
        let only = cursor.advance(false).map(|(columns, row)| (*columns, row));
        match (only, cursor.advance(false)) {
            (Some(only), None) => Ok(only),
            (None, _) => Err(QueryError::Empty { binding }),
            _ => Err(QueryError::Several { binding }),
        }
    }

    /// The data of the only matching entity, read-only.
    ///
    /// ```
    #[doc = port!()]
    /// assert_eq!(world.query::<dyn Ship, &Hull>().single()?, &Hull(10));
    /// assert!(world.query::<dyn Wreck, &Hull>().single().is_err());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If none matches, or several do.
    pub fn single(&self) -> Result<D::ReadItem<'w, '_>, QueryError> {
        let (columns, row) = self.only()?;
        // SAFETY: as in `get`.
        Ok(unsafe { D::read(&columns, row) })
    }

    /// The data of the only matching entity.
    ///
    /// # Errors
    ///
    /// If none matches, or several do.
    pub fn single_mut(&mut self) -> Result<D::Item<'_>, QueryError> {
        let (columns, row) = self.only()?;
        // SAFETY: as in `get_mut`.
        Ok(unsafe { D::fetch_one(&columns, row) })
    }

    /// How many entities match. It reads presence bits and stamps, never the entities.
    pub fn count(&self) -> usize {
        let (tables, window) = (self.source.each_table(), self.source.window);
        let scans = tables.filter_map(|table| Scan::<A, D, F>::open(table, window));
        // SAFETY: the query may read its stamps.
        scans.map(|scan| unsafe { scan.count() }).sum()
    }

    /// Whether no entity matches.
    pub fn is_empty(&self) -> bool {
        Cursor::<A, D, F>::new(self.source, false)
            .advance(false)
            .is_none()
    }
}

/// Shows the binding and the [`count`](Query::count). It reads no component, so none needs `Debug`.
///
/// ```
#[doc = port!()]
/// let hulls = world.query::<dyn Ship, &Hull>();
/// assert_eq!(format!("{hulls:?}"), r#"Query { binding: "Ship", count: 1 }"#);
/// ```
impl<A: Archetype + ?Sized, D: QueryData<A>, F: QueryFilter<A>> fmt::Debug for Query<'_, A, D, F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Query")
            .field("binding", &A::__TYPE.name)
            .field("count", &self.count())
            .finish()
    }
}
