//! `#[each]` and `#[each_block]`: a function, called for the rows of a query.
//!
//! The other parameters are fetched once a run and moved into the loop's closure, where the
//! optimiser can see that no store to a column changes them.

use std::mem::ManuallyDrop;

use super::each_param::{BlockParam, Partitionable, RowParam};
use super::param::Params;
use super::{Outcome, PrepareContext, Runner, SystemParam};
use crate::declare::Archetype;
use crate::query::{BlockData, Query, QueryData, QueryFilter};

/// The parameters of a `partitioned` system that are no part of the row.
struct ForAllThreads<'w, P: Params>(P::Items<'w>);

// SAFETY: `Partitionable` allows any thread a copy.
unsafe impl<P: Params + Partitionable> Sync for ForAllThreads<'_, P> {}

impl<'w, P: Params + Partitionable> ForAllThreads<'w, P> {
    #[inline(always)]
    fn copy(&self) -> ManuallyDrop<P::Items<'w>> {
        // SAFETY: `Partitionable` allows it, and only the original is dropped.
        ManuallyDrop::new(unsafe { std::ptr::read(&self.0) })
    }
}

/// The two forms differ only in the names given here.
macro_rules! form {
    (
        $param:ident, $data:ident, $part:ident, $list:ident,
        $serial:ident => $drive:ident, $partitioned:ident => $drive_partitioned:ident
    ) => {
        /// A function's parameters as nested pairs, split into the rows' data and the rest.
        pub trait $list<A: ?Sized> {
            type Data: $data<A>;
            type Rest: Params;
            type Items<'a, 'r>;

            fn join<'a, 'r>(
                data: <Self::Data as $data<A>>::$part<'a>,
                rest: &'r mut <Self::Rest as Params>::Items<'_>,
            ) -> Self::Items<'a, 'r>;
        }

        impl<A: ?Sized> $list<A> for () {
            type Data = ();
            type Rest = ();
            type Items<'a, 'r> = ();

            #[inline(always)]
            fn join<'a, 'r>(
                (): <() as $data<A>>::$part<'a>,
                (): &'r mut (),
            ) -> Self::Items<'a, 'r> {
            }
        }

        impl<A: ?Sized, H: $param<A>, T: $list<A>> $list<A> for (H, T) {
            type Data = (H::Data, T::Data);
            type Rest = (H::Param, T::Rest);
            type Items<'a, 'r> = (H::Item<'a, 'r>, T::Items<'a, 'r>);

            #[inline(always)]
            fn join<'a, 'r>(
                data: <Self::Data as $data<A>>::$part<'a>,
                (head, tail): &'r mut <Self::Rest as Params>::Items<'_>,
            ) -> Self::Items<'a, 'r> {
                (
                    H::pick(data.0, H::Param::reborrow(head)),
                    T::join(data.1, tail),
                )
            }
        }

        pub fn $serial<A, F, P, R>(
            context: &mut PrepareContext<'_>,
            body: impl for<'a, 'r> Fn(P::Items<'a, 'r>) -> R + Copy + Send + 'static,
        ) -> Runner
        where
            A: Archetype + ?Sized,
            F: QueryFilter<A> + 'static,
            P: $list<A> + 'static,
            R: Outcome,
        {
            super::function::<(Query<'static, A, P::Data, F>, P::Rest), _>(
                context,
                move |(mut rows, mut rest)| {
                    rows.$drive(
                        #[inline(always)]
                        move |data| body(P::join(data, &mut rest)).into_result(),
                    )
                },
            )
        }

        pub fn $partitioned<A, F, P, R>(
            context: &mut PrepareContext<'_>,
            body: impl for<'a, 'r> Fn(P::Items<'a, 'r>) -> R + Copy + Send + Sync + 'static,
        ) -> Runner
        where
            A: Archetype + ?Sized,
            F: QueryFilter<A> + 'static,
            P: $list<A, Rest: Partitionable> + 'static,
            R: Outcome,
        {
            super::function::<(Query<'static, A, P::Data, F>, P::Rest), _>(
                context,
                move |(mut rows, rest)| {
                    let rest = ForAllThreads::<P::Rest>(rest);
                    rows.$drive_partitioned(
                        #[inline(always)]
                        move |data| body(P::join(data, &mut rest.copy())).into_result(),
                    )
                },
            )
        }
    };
}

form! {
    RowParam, QueryData, Item, RowParams,
    each => try_rows, each_partitioned => try_rows_partitioned
}

form! {
    BlockParam, BlockData, Slices, BlockParams,
    each_block => try_blocks, each_block_partitioned => try_blocks_partitioned
}
