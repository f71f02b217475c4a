//! The one expression that checks and prepares a system that is not generic.

use super::each::RowParams;
use super::each_block::BlockParams;
use super::function::Phase;
use super::param::Params;
use super::{BlockParam, Outcome, Partitionable, PrepareContext, RowParam, Runner, SystemParam};
use crate::declare::{Archetype, Met};
use crate::query::{Fetch, QueryFilter};

/// A chain of assertions, which ends in the call that prepares the system. Each assertion fails at
/// the user's own type unless the binding `A` declares what that type demands.
///
/// The macro starts the chain from a `Gated` type, so rustc skips all of it if the descriptor has an
/// error. Each method names the binding anew: if this type had it, rustc would blame the attribute.
pub struct Contract;

/// Just `R`. For a failed bound on a method's bare parameter, rustc would point at the attribute too.
type Returned<R> = <() as Same>::Type<R>;

pub trait Same {
    type Type<T>;
}

impl Same for () {
    type Type<T> = T;
}

impl Contract {
    /// The start of a chain.
    pub const START: Self = Self;

    /// Asserts a term of a query or of a filter.
    #[inline(always)]
    pub fn has_term<Term: Fetch<A, Demands: Met>, A: ?Sized>(self) -> Self {
        self
    }

    /// Asserts a parameter of a `#[system]`, which names its own bindings.
    #[inline(always)]
    pub fn has_parameter<P: SystemParam<Demands: Met>>(self) -> Self {
        self
    }

    /// Asserts a parameter of an `#[each]`.
    #[inline(always)]
    pub fn has_row<P: RowParam<A, Demands: Met>, A: ?Sized>(self) -> Self {
        self
    }

    /// Asserts a parameter of an `#[each_block]`.
    #[inline(always)]
    pub fn has_block<P: BlockParam<A, Demands: Met>, A: ?Sized>(self) -> Self {
        self
    }

    /// Prepares a function.
    #[inline(always)]
    pub fn function<P: Params + 'static, R>(
        self,
        context: &mut PrepareContext<'_>,
        system: impl for<'w> Fn(P::Items<'w>) -> R + Send + 'static,
    ) -> Runner
    where
        Returned<R>: Outcome,
    {
        super::function::<P, R>(context, system)
    }

    /// Prepares a condition.
    #[inline(always)]
    pub fn condition<P: Params + 'static>(
        self,
        context: &mut PrepareContext<'_>,
        condition: impl for<'w> Fn(P::Items<'w>) -> bool + Send + 'static,
    ) -> Runner {
        super::condition::<P>(context, condition)
    }

    /// Prepares a method of a system with state.
    #[inline(always)]
    pub fn phase<S, P: Params + 'static, R>(
        self,
        context: &mut PrepareContext<'_>,
        method: impl for<'w> Fn(&mut S, P::Items<'w>) -> R + Send + 'static,
    ) -> Phase<S>
    where
        Returned<R>: Outcome,
    {
        super::phase::<S, P, R>(context, method)
    }

    /// Prepares an `#[each]`.
    #[inline(always)]
    pub fn each<A, F, P, R>(
        self,
        context: &mut PrepareContext<'_>,
        body: impl for<'a, 'r> Fn(P::Items<'a, 'r>) -> R + Copy + Send + 'static,
    ) -> Runner
    where
        A: Archetype + ?Sized,
        F: QueryFilter<A> + 'static,
        P: RowParams<A> + 'static,
        Returned<R>: Outcome,
    {
        super::each::<A, F, P, R>(context, body)
    }

    /// Prepares a partitioned `#[each]`.
    #[inline(always)]
    pub fn each_partitioned<A, F, P, R>(
        self,
        context: &mut PrepareContext<'_>,
        body: impl for<'a, 'r> Fn(P::Items<'a, 'r>) -> R + Copy + Send + Sync + 'static,
    ) -> Runner
    where
        A: Archetype + ?Sized,
        F: QueryFilter<A> + 'static,
        P: RowParams<A, Rest: Partitionable> + 'static,
        Returned<R>: Outcome,
    {
        super::each_partitioned::<A, F, P, R>(context, body)
    }

    /// Prepares an `#[each_block]`.
    #[inline(always)]
    pub fn each_block<A, F, P, R>(
        self,
        context: &mut PrepareContext<'_>,
        body: impl for<'a, 'r> Fn(P::Items<'a, 'r>) -> R + Copy + Send + 'static,
    ) -> Runner
    where
        A: Archetype + ?Sized,
        F: QueryFilter<A> + 'static,
        P: BlockParams<A> + 'static,
        Returned<R>: Outcome,
    {
        super::each_block::<A, F, P, R>(context, body)
    }

    /// Prepares a partitioned `#[each_block]`.
    #[inline(always)]
    pub fn each_block_partitioned<A, F, P, R>(
        self,
        context: &mut PrepareContext<'_>,
        body: impl for<'a, 'r> Fn(P::Items<'a, 'r>) -> R + Copy + Send + Sync + 'static,
    ) -> Runner
    where
        A: Archetype + ?Sized,
        F: QueryFilter<A> + 'static,
        P: BlockParams<A, Rest: Partitionable> + 'static,
        Returned<R>: Outcome,
    {
        super::each_block_partitioned::<A, F, P, R>(context, body)
    }
}
