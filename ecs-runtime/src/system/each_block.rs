//! `#[each_block]`: a function, called for each run of a query's rows.

use super::each_param::{BlockParam, ForAllThreads, Partitionable};
use super::param::Params;
use super::{Outcome, PrepareContext, Runner, SystemParam};
use crate::declare::Archetype;
use crate::query::{BlockData, Query, QueryFilter};

/// The function's parameters as nested pairs, split into the rows' data and the rest.
pub trait BlockParams<A: ?Sized> {
    type Data: BlockData<A>;
    type Rest: Params;
    type Items<'a, 'r>;

    fn join<'a, 'r>(
        data: <Self::Data as BlockData<A>>::Slices<'a>,
        rest: &'r mut <Self::Rest as Params>::Items<'_>,
    ) -> Self::Items<'a, 'r>;
}

impl<A: ?Sized> BlockParams<A> for () {
    type Data = ();
    type Rest = ();
    type Items<'a, 'r> = ();

    #[inline(always)]
    fn join<'a, 'r>((): <() as BlockData<A>>::Slices<'a>, (): &'r mut ()) -> Self::Items<'a, 'r> {}
}

impl<A: ?Sized, H: BlockParam<A>, T: BlockParams<A>> BlockParams<A> for (H, T) {
    type Data = (H::Data, T::Data);
    type Rest = (H::Param, T::Rest);
    type Items<'a, 'r> = (H::Item<'a, 'r>, T::Items<'a, 'r>);

    #[inline(always)]
    fn join<'a, 'r>(
        data: <Self::Data as BlockData<A>>::Slices<'a>,
        (head, tail): &'r mut <Self::Rest as Params>::Items<'_>,
    ) -> Self::Items<'a, 'r> {
        (
            H::pick(data.0, H::Param::reborrow(head)),
            T::join(data.1, tail),
        )
    }
}

pub fn each_block<A, F, P, R>(
    context: &mut PrepareContext<'_>,
    body: impl for<'a, 'r> Fn(P::Items<'a, 'r>) -> R + Copy + Send + 'static,
) -> Runner
where
    A: Archetype + ?Sized,
    F: QueryFilter<A> + 'static,
    P: BlockParams<A> + 'static,
    R: Outcome,
{
    super::function::<(Query<'static, A, P::Data, F>, P::Rest), _>(
        context,
        move |(mut rows, mut rest)| {
            rows.try_blocks(
                #[inline(always)]
                move |data| body(P::join(data, &mut rest)).into_result(),
            )
        },
    )
}

pub fn each_block_partitioned<A, F, P, R>(
    context: &mut PrepareContext<'_>,
    body: impl for<'a, 'r> Fn(P::Items<'a, 'r>) -> R + Copy + Send + Sync + 'static,
) -> Runner
where
    A: Archetype + ?Sized,
    F: QueryFilter<A> + 'static,
    P: BlockParams<A, Rest: Partitionable> + 'static,
    R: Outcome,
{
    super::function::<(Query<'static, A, P::Data, F>, P::Rest), _>(
        context,
        move |(mut rows, rest)| {
            let rest = ForAllThreads::<P::Rest>(rest);
            rows.try_blocks_partitioned(
                #[inline(always)]
                move |data| body(P::join(data, &mut rest.copy())).into_result(),
            )
        },
    )
}
