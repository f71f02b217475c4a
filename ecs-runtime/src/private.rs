//! What the macros' output and the checker's probe use. None of it is public API: it can change in any
//! release, which is why the macro crate is pinned exactly.

// Unsafe code trusts `Met`, `EachOnceIn`, `HoldsExactlyOneOf`, `Sure`, `Borrow`, `Alternative` and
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
    Distinct, FieldDemands, Fields, FieldsFit, FieldsOnceIn, FilledBy, Fits, HoldsOne, IndexData,
    Is, KeyValue, Known, Listed, Parts, Provides, ProvidesState, RelationField, Requires,
    ResourceField, declared,
};
pub use crate::query::{BlockData, MemberComponent, Row};
pub use crate::storage::{Table, VisitIndexed};
pub use crate::system::{
    AsStep, BlockParam, Condition, FieldStates, NotAStep, Partitionable, PrepareContext, RowFilter,
    RowParam, RunContext, Runner, System, SystemData, SystemParam, condition, each, each_block,
    each_block_partitioned, each_partitioned, function, phase, stateful,
};
pub use crate::verify::{Declared, print_program};

use crate::declare::{Concrete, Met};
use crate::query::Fetch;
use crate::storage::Bundle;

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

/// Does a [`Gate`]'s job in generic code, where a const cannot stand in a type.
///
/// `<<P as SystemParam>::Demands as Then>::Type<T>` is just `T`. If `P` is no parameter, that is the
/// very error that the descriptor has, which rustc shows once, and nothing more is asked of `T`.
pub trait Then {
    type Type<T: ?Sized>: ?Sized;
}

impl<Checked: ?Sized> Then for Checked {
    type Type<T: ?Sized> = T;
}

/// Gives [`Then`] something to wait for, where a parameter must be [`Partitionable`].
pub trait Admitted {
    type Checked;
}

impl<P: Partitionable> Admitted for P {
    type Checked = ();
}

// Each of these asserts one bound, at the span of the user's own type.

pub fn parameter_in_contract<Demands: Met>() {}

pub fn term_in_contract<Term: Fetch<A, Demands: Met>, A: ?Sized>() {}

pub const fn field_of_bundle<B: Bundle>() {}

pub const fn partitionable<P: Partitionable>() {}

pub fn partitionable_field<P: Partitionable>(_: &P) {}

pub const fn concrete<A: Concrete + ?Sized>() -> &'static ArchetypeDesc {
    declared(A::__DESC)
}
