//! `#[each]`: a function, called for each row of a query.
//!
//! The other parameters are fetched once a run and moved into the loop's closure, where the
//! optimiser can see that no store to a column changes them.

use super::each_param::{ForAllThreads, Partitionable, RowParam};
use super::held::{Held, Holder};
use super::param::Params;
use super::{Outcome, PrepareContext, Runner, SystemParam};
use crate::base::OPTIMISED;
use crate::declare::{Access, Archetype};
use crate::query::{Fetch, Query, QueryData, QueryFilter};

/// What a function's parameters say about the loop that suits it. The greatest one decides.
#[derive(Clone, Copy)]
pub enum Body {
    /// It may vectorise, so it gets copies of the small values that it reads and writes.
    Simple,
    /// It has a query, so its reads are not copied: see [`call`].
    Queries,
    /// It records commands or messages, which no loop can do in vectors. Copies would only cost it time.
    Records,
}

impl Body {
    const fn of(access: &Access) -> Self {
        match access {
            Access::Query(_) => Self::Queries,
            Access::Commands | Access::Spawner(_) | Access::Message { writes: true, .. } => {
                Self::Records
            }
            Access::Group([first, rest @ ..]) => {
                Self::of(&first.access).max(Self::of(&Access::Group(rest)))
            }
            _ => Self::Simple,
        }
    }

    const fn max(self, other: Self) -> Self {
        if other as u8 > self as u8 {
            other
        } else {
            self
        }
    }
}

/// An `#[each]` function's parameters as nested pairs, split into the rows' data and the rest.
pub trait RowParams<A: ?Sized> {
    type Data: QueryData<A>;
    type Rest: Params;
    type Items<'a, 'r>;
    const BODY: Body;

    fn join<'a, 'r>(
        data: <Self::Data as QueryData<A>>::Item<'a>,
        rest: &'r mut <Self::Rest as Params>::Items<'_>,
    ) -> Self::Items<'a, 'r>;

    fn reborrow<'r>(
        rest: &'r mut <Self::Rest as Params>::Items<'_>,
    ) -> <Self::Rest as Params>::Items<'r>;

    fn hold(rest: &mut <Self::Rest as Params>::Items<'_>, holder: &mut Holder);

    /// Fetches a row and joins it, in fewer moves. The promise is that of [`QueryData::fetch`].
    unsafe fn at_row<'a, 'r>(
        columns: &<Self::Data as Fetch<A>>::Columns,
        row: usize,
        rest: &'r mut <Self::Rest as Params>::Items<'_>,
    ) -> Self::Items<'a, 'r>;
}

impl<A: ?Sized> RowParams<A> for () {
    type Data = ();
    type Rest = ();
    type Items<'a, 'r> = ();
    const BODY: Body = Body::Simple;

    #[inline(always)]
    fn join<'a, 'r>((): <() as QueryData<A>>::Item<'a>, (): &'r mut ()) -> Self::Items<'a, 'r> {}

    #[inline(always)]
    fn reborrow<'r>((): &'r mut <() as Params>::Items<'_>) -> <() as Params>::Items<'r> {}

    #[inline(always)]
    fn hold((): &mut (), _: &mut Holder) {}

    #[inline(always)]
    unsafe fn at_row<'a, 'r>(_: &(), _: usize, _: &'r mut ()) -> Self::Items<'a, 'r> {}
}

impl<A: ?Sized, H: RowParam<A>, T: RowParams<A>> RowParams<A> for (H, T) {
    type Data = (H::Data, T::Data);
    type Rest = (H::Param, T::Rest);
    type Items<'a, 'r> = (H::Item<'a, 'r>, T::Items<'a, 'r>);
    const BODY: Body = Body::of(&<H::Param as SystemParam>::ACCESS).max(T::BODY);

    #[inline(always)]
    fn join<'a, 'r>(
        data: <Self::Data as QueryData<A>>::Item<'a>,
        (head, tail): &'r mut <Self::Rest as Params>::Items<'_>,
    ) -> Self::Items<'a, 'r> {
        (
            H::pick(data.0, H::Param::reborrow(head)),
            T::join(data.1, tail),
        )
    }

    #[inline(always)]
    fn reborrow<'r>(
        (head, tail): &'r mut <Self::Rest as Params>::Items<'_>,
    ) -> <Self::Rest as Params>::Items<'r> {
        (H::Param::reborrow(head), T::reborrow(tail))
    }

    #[inline(always)]
    fn hold((head, tail): &mut <Self::Rest as Params>::Items<'_>, holder: &mut Holder) {
        H::Param::hold(head, holder);
        T::hold(tail, holder);
    }

    #[inline(always)]
    unsafe fn at_row<'a, 'r>(
        columns: &<Self::Data as Fetch<A>>::Columns,
        row: usize,
        rest: &'r mut <Self::Rest as Params>::Items<'_>,
    ) -> Self::Items<'a, 'r> {
        // SAFETY: the caller's promise covers both.
        unsafe {
            (
                H::at_row(&columns.0, row, &mut rest.0),
                T::at_row(&columns.1, row, &mut rest.1),
            )
        }
    }
}

/// Calls the function with one row, of which it may read copies: see `query/stage.rs`.
///
/// A system that has a query reads the row itself, since it could compare the two addresses to tell
/// its own entity from the others.
#[inline(always)]
fn call<A: ?Sized, P: RowParams<A>, R: Outcome>(
    body: impl for<'a, 'r> Fn(P::Items<'a, 'r>) -> R,
    mut data: <P::Data as QueryData<A>>::Item<'_>,
    rest: &mut <P::Rest as Params>::Items<'_>,
) -> Result<(), R::Error> {
    let mut stage = P::Data::EMPTY_STAGE;
    if const { OPTIMISED && matches!(P::BODY, Body::Simple) } {
        // SAFETY: the item ends with the call, which cannot keep it.
        unsafe { P::Data::copy_reads(&mut data, &mut stage) };
    }
    body(P::join(data, rest)).into_result()
}

pub fn each<A, F, P, R>(
    context: &mut PrepareContext<'_>,
    body: impl for<'a, 'r> Fn(P::Items<'a, 'r>) -> R + Copy + Send + 'static,
) -> Runner
where
    A: Archetype + ?Sized,
    F: QueryFilter<A> + 'static,
    P: RowParams<A> + 'static,
    R: Outcome,
{
    super::function::<(Query<'static, A, P::Data, F>, P::Rest), _>(
        context,
        move |(mut rows, mut rest)| {
            if const { OPTIMISED && !matches!(P::BODY, Body::Records) } {
                let mut held = Held::<A, P>::new(rest);
                return rows.try_rows(
                    #[inline(always)]
                    move |data| call::<A, P, R>(body, data, &mut held.lend()),
                );
            }
            rows.try_rows_plainly(
                #[inline(always)]
                move |columns, row| {
                    // SAFETY: it is the row given, and its items end with the call.
                    body(unsafe { P::at_row(columns, row, &mut rest) }).into_result()
                },
            )
        },
    )
}

pub fn each_partitioned<A, F, P, R>(
    context: &mut PrepareContext<'_>,
    body: impl for<'a, 'r> Fn(P::Items<'a, 'r>) -> R + Copy + Send + Sync + 'static,
) -> Runner
where
    A: Archetype + ?Sized,
    F: QueryFilter<A> + 'static,
    P: RowParams<A, Rest: Partitionable> + 'static,
    R: Outcome,
{
    super::function::<(Query<'static, A, P::Data, F>, P::Rest), _>(
        context,
        move |(mut rows, rest)| {
            let rest = ForAllThreads::<P::Rest>(rest);
            rows.try_rows_partitioned(
                #[inline(always)]
                move |data| call::<A, P, R>(body, data, &mut rest.copy()),
            )
        },
    )
}
