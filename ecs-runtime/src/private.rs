//! What the macros' output and the checker's probe use. None of it is public API: it can change in any
//! release, which is why the macro crate is pinned exactly.

// Unsafe code trusts `Met`, `Fits`, `Parts`, `HoldsOne`, `HoldsExactlyOneOf`, `Sure`,
// `Borrow`, `Alternative` and
// `Params`, which are safe to implement. So they must never be exported, here or elsewhere.

// Safety rests on these two, and a crate can give the name `core` to something else.
pub use std::any::TypeId;
pub use std::mem::offset_of;

pub use contracts_model::verify::{ClosedWorld, flat_archetypes, links};
pub use contracts_model::{limits, rules};
pub use inventory;

pub use crate::base::{TypeIndex, TypeIndexes};
pub use crate::declare::descriptor::*;
pub use crate::declare::{
    Concrete, Declares, FilledBy, IndexData, Is, KeyValue, Listed, Optional, Provides,
    ProvidesState, RelationField, Requires, ResourceField, Runs, Tracked, declared,
};
pub use crate::query::{MemberComponent, Row};
pub use crate::system::{
    AsStep, BlockParam, PrepareContext, RowFilter, RowParam, Runner, System, SystemData,
    SystemParam, each, each_block, each_block_partitioned, each_partitioned, function, phase,
    stateful,
};
pub use crate::verify::{Declared, print_program};

use crate::declare::Met;
use crate::query::Fetch;
use crate::system::Partitionable;

#[cfg(feature = "save")]
pub mod save {
    pub use crate::save::codecs::declare::*;
}

/// Keeps its items if this crate has the `save` feature.
#[cfg(feature = "save")]
#[doc(hidden)]
#[macro_export]
macro_rules! __if_save {
    ($($items:tt)*) => { $($items)* };
}

#[cfg(not(feature = "save"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __if_save {
    ($($items:tt)*) => {};
}

/// Makes one mistake in a system's signature give one error, although the macro repeats its types.
///
/// `<Gate<{ .. }> as Open<T>>::Type` is just `T`. The macro puts the system's descriptor in the
/// const. If that has an error, rustc treats the whole type as already reported.
pub struct Gate<const N: usize>;

pub trait Open<T: ?Sized> {
    type Type: ?Sized;
}

impl<const N: usize, T: ?Sized> Open<T> for Gate<N> {
    type Type = T;
}

// Each of these asserts one bound, at the span of the user's own type.

pub fn parameter_in_contract<Demands: Met>() {}

pub fn term_in_contract<Term: Fetch<A, Demands: Met>, A: ?Sized>() {}

pub const fn partitionable<P: Partitionable>() {}

pub const fn concrete<A: Concrete + ?Sized>() -> &'static ArchetypeDesc {
    declared(A::__DESC)
}
