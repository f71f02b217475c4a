//! What the macros' output and the checker's probe use. None of it is public API: it can change in any
//! release, which is why the macro crate is pinned exactly.

// Unsafe code trusts `Met`, `EachOnceIn`, `HoldsExactlyOneOf`, `Sure`, `Borrow`, `Alternative` and
// `Params`, which are safe to implement. So they must never be exported, here or elsewhere.

// Safety rests on these two, and a crate can give the name `core` to something else.
pub use std::any::TypeId;
pub use std::mem::offset_of;

pub use std::convert::identity;

pub use contracts_model::verify::{ClosedWorld, flat_archetypes, links};
pub use contracts_model::{limits, rules};
pub use inventory;

pub use crate::declare::descriptor::*;
pub use crate::declare::{
    Definition, Distinct, FieldDemands, Fields, FieldsFit, FieldsOnceIn, FilledBy, Fits, HoldsOne,
    IndexData, Is, KeyValue, Known, Listed, Parts, Provides, ProvidesState, RelationField,
    Requires, ResourceField, declared,
};
pub use crate::query::{BlockData, MemberComponent, Row};
pub use crate::storage::{Table, VisitIndexed};
pub use crate::system::{
    Answer, AsBool, AsStep, BlockParam, Condition, Contract, FieldStates, InParallel, Instance,
    NotAStep, Partitionable, Phases, PrepareContext, RowFilter, RowParam, RunContext, Runner,
    System, SystemData, SystemParam, Written, condition, each, each_block, each_block_partitioned,
    each_partitioned, function, phase, stateful,
};
pub use crate::verify::{Declared, print_program};

use std::marker::PhantomData;

use crate::declare::{Concrete, Met};
use crate::storage::Bundle;

/// What the body of a type's `__DEFINITION` imports.
pub mod defining {
    pub use crate::base::TypeIndexes;
    pub use crate::declare::{Definition, IsCopy, NotCopy};
}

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

/// Gives a struct with `#[derive(Bundle)]` the proofs of the tuple of its fields. If the derive wrote
/// these impls, rustc would add to each error that the user should write them by hand.
#[doc(hidden)]
#[macro_export]
macro_rules! __count_as_tuple {
    (
        unsafe impl[$t:ident $i:ident $a:ident][$($generics:tt)*] $bundle:ty as $tuple:ty
        where $($bounds:tt)*
    ) => {
        unsafe impl<$t, $i, $($generics)*> $crate::__private::HoldsOne<$t, $i> for $bundle
        where $($bounds)* $tuple: $crate::__private::HoldsOne<$t, $i> {}

        unsafe impl<$t, $i, $($generics)*> $crate::__private::FieldsOnceIn<$t, $i> for $bundle
        where $($bounds)* $tuple: $crate::__private::Distinct<$t, $i> {}

        unsafe impl<$a: ?::core::marker::Sized, $($generics)*> $crate::__private::FieldsFit<$a> for $bundle
        where $($bounds)* $tuple: $crate::__private::Fits<$a> {}
    };
}

/// Makes one mistake in a system's signature give one error, although the macro repeats its types.
///
/// `Gated<{ .. }>` is just [`Contract`]. The macro puts the system's descriptor in the const. If that has
/// an error, rustc treats the whole type as already reported.
pub type Gated<const N: usize> = <Gate<N> as Open<Contract>>::Type;

/// Holds the const of a [`Gated`] type.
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

/// A [`Partitionable`] parameter. `Which` is left to rustc, which must then try both impls. So for
/// any other parameter `Checked` is an error, and [`Then`] waits for it.
#[diagnostic::on_unimplemented(
    message = "a `partitioned` system cannot take `{Self}`",
    label = "all threads would have this at once",
    note = "`partitioned` admits components, the row's handle, `Res`, `Entities`, `Lookup` and read-only queries; remove `partitioned`, or move this into another system"
)]
pub trait Admitted<Which> {
    type Checked;
}

#[diagnostic::do_not_recommend]
impl<P: Partitionable> Admitted<Gate<0>> for P {
    type Checked = ();
}

#[diagnostic::do_not_recommend]
impl<P: Never> Admitted<Gate<1>> for P {
    type Checked = ();
}

/// Nothing has this.
pub trait Never {}

/// `DropOf::<S>::DROP` is a [`HasDrop`] if `S` implements `Drop`. If not, rustc passes over the
/// inherent const, and finds that of [`LacksDrop`].
pub struct DropOf<S>(PhantomData<S>);

pub struct HasDrop;

#[expect(
    drop_bounds,
    reason = "the impl is what matters, and not whether fields need a drop"
)]
impl<S: Drop> DropOf<S> {
    pub const DROP: HasDrop = HasDrop;
}

pub trait LacksDrop {
    const DROP: () = ();
}

impl<S> LacksDrop for DropOf<S> {}

#[diagnostic::on_unimplemented(
    message = "the bundle `{S}` cannot implement `Drop`",
    label = "its fields move into the entity, so `drop` would never run",
    note = "implement `Drop` for one of its components"
)]
pub trait NoDrop<S> {}

#[diagnostic::do_not_recommend]
impl<S> NoDrop<S> for () {}

// Each of these asserts one bound, at the span of the user's own type.

pub fn parameter_in_contract<Demands: Met>() {}

pub const fn field_of_bundle<B: Bundle>() {}

pub fn bundle_without_drop<S, Answer: NoDrop<S>>(_: Answer) {}

pub const fn partitionable<P: Admitted<Which>, Which>() {}

pub fn partitionable_field<P: Partitionable>(_: &P) {}

pub fn lasting_field<P: 'static>(_: &P) {}

pub const fn concrete<A: Concrete + ?Sized>() -> &'static ArchetypeDesc {
    declared(A::__DESC)
}
