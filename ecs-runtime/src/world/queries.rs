//! The host's queries. The borrow of the world stands in for the conflict checks.

#![allow(unsafe_code)]

use super::World;
use crate::query::{Met, ReadOnly, Source};
use crate::storage::Ticks;
use crate::{Archetype, Entity, Manifest, Query, QueryData, QueryFilter, View, aliasing, evidence};

impl<M: Manifest> World<M> {
    #[inline(always)]
    fn source<A: Archetype + ?Sized>(&self) -> Source<'_> {
        let storage = &self.core.storage;
        Source {
            storage,
            executor: &self.core.executor,
            tables: storage.tables_under::<A>(),
            ticks: Ticks::of_host(self.core.host_seen, storage.now()),
        }
    }

    /// The entity through its archetype's trait, if the handle is live.
    #[inline]
    pub fn view<A: Archetype + ?Sized>(&self, entity: Entity<A>) -> Option<View<'_, A>> {
        let (table, row) = self.core.storage.locate(entity)?;
        // SAFETY: the row is live, and writing needs the world exclusively.
        Some(unsafe { View::new(table, row) })
    }

    /// A query that only reads. Its items live as long as the borrow of the world.
    #[inline]
    pub fn query<A, D>(&self) -> Query<'_, A, D>
    where
        A: Archetype + ?Sized,
        D: QueryData<A, Demands: Met> + ReadOnly,
    {
        self.query_filtered()
    }

    /// As [`query`](Self::query), with a filter.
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

    /// A query that may write.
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
        if const { aliasing::is_possible(&D::TERMS, A::__DESC) }
            && let Some(component) = aliasing::find(&D::TERMS, A::__DESC)
        {
            panic!("conflicting_access: this query borrows `{component}` twice, once to write it");
        }
        // SAFETY: the world is borrowed exclusively, and the query has no conflict within.
        unsafe { Query::new(self.source::<A>()) }
    }
}
