//! A query as a system's parameter.

use super::{Context, Setup, SystemParam};
use crate::descriptor::Access;
use crate::few::Few;
use crate::query::Source;
use crate::{Archetype, Query, QueryData, QueryFilter};

// SAFETY: the descriptor lists the terms of the data and the filter.
unsafe impl<A: Archetype + ?Sized, D: QueryData<A>, F: QueryFilter<A>> SystemParam
    for Query<'_, A, D, F>
{
    const ACCESS: Access = Access::Query(Self::DESC);
    type Demands = (D::Demands, F::Demands);
    /// The tables that it can match, resolved once.
    type State = Few<u32>;
    type Item<'w> = Query<'w, A, D, F>;

    fn prepare(setup: &mut Setup<'_>) -> Few<u32> {
        (setup.matches)(&Self::DESC).into()
    }

    #[inline(always)]
    unsafe fn fetch<'w>(tables: &'w mut Few<u32>, context: &'w Context<'w>) -> Self::Item<'w> {
        // SAFETY: the caller promises that nothing conflicts.
        unsafe {
            Query::new(Source {
                storage: context.world.storage,
                executor: context.world.executor,
                tables,
                ticks: context.ticks,
            })
        }
    }

    #[inline(always)]
    fn reborrow<'a>(query: &'a mut Self::Item<'_>) -> Self::Item<'a> {
        // SAFETY: the query is borrowed exclusively.
        unsafe { query.alias() }
    }
}
