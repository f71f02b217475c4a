//! The host's queries. The borrow of the world stands in for the conflict checks.

#![allow(unsafe_code)]

use contracts_model::verify::verify_host_query;

use super::World;
use crate::declare::{Archetype, Declares, Entity, Indexed, Manifest, Met, evidence};
use crate::query::{Lookup, Query, QueryData, QueryFilter, QuerySource, ReadOnly, View};
use crate::storage::ChangeWindow;
use crate::verify::{borrowed_twice, may_borrow_twice};

impl<M: Manifest> World<M> {
    #[inline(always)]
    fn source<A: Archetype + ?Sized>(&self) -> QuerySource<'_> {
        let storage = &self.core.storage;
        QuerySource {
            storage,
            executor: &self.core.executor,
            tables: storage.tables_under::<A>(),
            window: ChangeWindow::of_host(self.core.host_seen, storage.now()),
        }
    }

    /// A value with the methods of the entity's archetype, or `None` if the handle is stale.
    ///
    /// ```
    #[doc = port!()]
    /// let view = world.view(ship).unwrap();
    /// assert_eq!((view.hull(), view.docked()), (&Hull(10), None));
    /// ```
    #[inline]
    pub fn view<A: Archetype + ?Sized>(&self, entity: Entity<A>) -> Option<View<'_, A>> {
        let (table, row) = self.core.storage.locate(entity)?;
        // SAFETY: the row is live, and writing needs the world exclusively.
        Some(unsafe { View::new(table, row) })
    }

    /// Finds the entities that are an `A` by the value of their indexed component `T`. [`Lookup`]
    /// has examples.
    #[inline]
    pub fn lookup<A: Archetype + Declares<T> + ?Sized, T: Indexed>(&self) -> Lookup<'_, A, T> {
        evidence::leave!(inspected::<M, A, T>);
        Lookup::new(&self.core.storage)
    }

    /// A query that reads the [data](QueryData) `D` of each entity that is an `A`. Its items live
    /// as long as the borrow of the world.
    ///
    /// ```
    #[doc = port!()]
    /// for (entity, hull) in world.query::<dyn Ship, (Entity, &Hull)>() {
    ///     assert_eq!((entity, hull.0), (ship, 10));
    /// }
    /// ```
    #[inline]
    pub fn query<A, D>(&self) -> Query<'_, A, D>
    where
        A: Archetype + ?Sized,
        D: QueryData<A, Demands: Met> + ReadOnly,
    {
        self.query_filtered()
    }

    /// As [`query`](Self::query), for the entities that pass the [filter](QueryFilter) `F`.
    ///
    /// ```
    #[doc = port!()]
    /// let at_sea = world.query_filtered::<dyn Ship, &Hull, Without<Docked>>();
    /// assert_eq!(at_sea.count(), 1);
    /// ```
    #[inline]
    pub fn query_filtered<A, D, F>(&self) -> Query<'_, A, D, F>
    where
        A: Archetype + ?Sized,
        D: QueryData<A, Demands: Met> + ReadOnly,
        F: QueryFilter<A, Demands: Met>,
    {
        evidence::leave!(inspected::<M, A, (D, F)>);
        // SAFETY: it only reads, and writing needs the world exclusively.
        unsafe { Query::new(self.source::<A>()) }
    }

    /// As [`query`](Self::query), and `D` may also change components.
    ///
    /// ```
    #[doc = port!()]
    /// for hull in world.query_mut::<dyn Ship, &mut Hull>() {
    ///     hull.0 *= 2;
    /// }
    /// assert_eq!(world.get::<Hull>(ship), Some(&Hull(20)));
    /// ```
    ///
    /// # Panics
    ///
    /// If `D` borrows a component twice and writes it, as `(&mut T, &T)` does.
    #[inline]
    #[track_caller]
    pub fn query_mut<A, D>(&mut self) -> Query<'_, A, D>
    where
        A: Archetype + ?Sized,
        D: QueryData<A, Demands: Met>,
    {
        self.query_filtered_mut()
    }

    /// As [`query_mut`](Self::query_mut), with a filter.
    #[inline]
    #[track_caller]
    pub fn query_filtered_mut<A, D, F>(&mut self) -> Query<'_, A, D, F>
    where
        A: Archetype + ?Sized,
        D: QueryData<A, Demands: Met>,
        F: QueryFilter<A, Demands: Met>,
    {
        evidence::leave!(inspected::<M, A, (D, F)>);
        const { verify_host_query(&Query::<A, D, F>::DESC) };
        if const { may_borrow_twice(&Query::<A, D, F>::DESC) }
            && let Some(component) = borrowed_twice(const { &Query::<A, D, F>::DESC })
        {
            panic!("conflicting_access: this query borrows `{component}` twice, once to write it");
        }
        // SAFETY: the world is borrowed exclusively, and the query has no conflict within.
        unsafe { Query::new(self.source::<A>()) }
    }
}
