//! A lookup as a system's parameter.

use contracts_model::rules::TermKind;

use super::{PrepareContext, RunContext, SystemParam, also_in_each};
use crate::declare::{Access, Archetype, Demand, Indexed, QueryDesc, Role, Terms};
use crate::query::Lookup;

// SAFETY: it reads only an index, which no system changes while it runs.
unsafe impl<A: Archetype + ?Sized, T: Indexed> SystemParam for Lookup<'_, A, T> {
    const ACCESS: Access = Access::Query(QueryDesc {
        binding: A::__DESC,
        data: Terms::NONE,
        filter: Terms::One(TermKind::With, T::__DESC),
        role: Role::Lookup,
    });
    type Demands = Demand<A, T>;
    type State = ();
    type Item<'w> = Lookup<'w, A, T>;

    fn prepare(_: &mut PrepareContext<'_>) {}

    #[inline(always)]
    unsafe fn fetch<'w>((): &'w mut (), context: &'w RunContext<'w>) -> Self::Item<'w> {
        Lookup::new(context.world.storage)
    }

    #[inline(always)]
    fn reborrow<'a>(item: &'a mut Self::Item<'_>) -> Self::Item<'a> {
        *item
    }
}

also_in_each!([B: ?Sized, T] Lookup<'_, B, T>);
