//! A query as a system's parameter.

use super::{PrepareContext, RunContext, SystemParam, also_in_each};
use crate::base::SmallList;
use crate::declare::{Access, Archetype};
use crate::query::{Query, QueryData, QueryFilter, QuerySource};
use crate::storage::ChangeWindow;

// SAFETY: the descriptor lists the terms of the data and the filter.
unsafe impl<A: Archetype + ?Sized, D: QueryData<A>, F: QueryFilter<A>> SystemParam
    for Query<'_, A, D, F>
{
    const ACCESS: Access = Access::Query(Self::DESC);
    type Demands = (D::Demands, F::Demands);
    /// The tables that it can match, resolved once.
    type State = SmallList<u32>;
    type Item<'w> = Query<'w, A, D, F>;

    fn prepare(context: &mut PrepareContext<'_>) -> SmallList<u32> {
        context.checked.tables_matching(&Self::DESC).into()
    }

    #[inline(always)]
    unsafe fn fetch<'w>(
        tables: &'w mut SmallList<u32>,
        context: &'w RunContext<'w>,
    ) -> Self::Item<'w> {
        // SAFETY: the caller promises that nothing conflicts.
        unsafe {
            Query::new(QuerySource {
                storage: context.world.storage,
                executor: context.world.executor,
                tables,
                window: ChangeWindow::of_system(context.seen, context.now),
            })
        }
    }

    #[inline(always)]
    fn reborrow<'a>(query: &'a mut Self::Item<'_>) -> Self::Item<'a> {
        // SAFETY: the query is borrowed exclusively.
        unsafe { query.alias() }
    }
}

also_in_each!([B: ?Sized, D, F] Query<'_, B, D, F>);
