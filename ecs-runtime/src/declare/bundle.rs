//! Proofs that a bundle, which is what `spawn` or `convert` is given, meets a contract.
//!
//! Each proof has an `Index` that rustc infers: the path to a component within nested tuples.
//! There is no path to a component that is missing, and two to one that is given twice.
//!
//! The traits that methods name have one blanket impl each. So rustc follows it to the component
//! at fault, and has no other impls to list.

use std::marker::PhantomData;

use super::{Component, Demand, Met};

/// The bundle `B` holds everything that the archetype `Self` requires, and nothing twice.
///
/// This is one bound and not two, so that a required component that is given twice, which breaks
/// both, gives one error. `A` repeats `Self`, for the errors of ancestors to name.
///
/// # Safety
///
/// Spawning relies on it to fill every required column.
pub unsafe trait Complete<B, A: ?Sized, Index> {}

// SAFETY: `FilledBy` promises the same.
unsafe impl<S, B, A: ?Sized, I, J> Complete<B, A, (I, J)> for S
where
    B: Distinct<B, I>,
    S: FilledBy<B, A, J> + ?Sized,
{
}

/// The bundle `B` holds everything that `Self`, which is `A` or an ancestor, requires.
///
/// # Safety
///
/// Only the macro may implement this trait.
pub unsafe trait FilledBy<B, A: ?Sized, Index> {}

/// The bundle holds a `T`, and not just an `Option` of it. `A` is there for the message.
///
/// # Safety
///
/// Writing the bundle must write a `T`.
#[diagnostic::on_unimplemented(
    message = "`{A}` requires the component `{T}`, which is not given",
    label = "`{T}` is missing",
    note = "add a plain `{T}` to the tuple, or make that member of the archetype an `Option`"
)]
pub unsafe trait Provides<T, A: ?Sized, Index> {}

#[diagnostic::do_not_recommend]
// SAFETY: the path leads through tuples to a plain `T`.
unsafe impl<B: HoldsOne<T, I>, T, A: ?Sized, I: Sure> Provides<T, A, I> for B {}

/// The bundle holds one plain state of a group. `States` lists them for the message, and `List` as
/// nested pairs.
///
/// # Safety
///
/// Writing the bundle must write at least one of them. Spawning counts them again.
#[diagnostic::on_unimplemented(
    message = "`{A}` is always in one of the states `{States}`, and none is given",
    label = "a state is missing",
    note = "add one of them to the tuple, as a plain value and not an `Option`"
)]
pub unsafe trait ProvidesState<States, List, A: ?Sized, Index> {}

#[diagnostic::do_not_recommend]
// SAFETY: the path leads through the list, and then through tuples, to a plain state.
unsafe impl<
    B: HoldsExactlyOneOf<List, GiveOnlyOneStateOfTheGroup>,
    States,
    List,
    A: ?Sized,
    GiveOnlyOneStateOfTheGroup: Sure,
> ProvidesState<States, List, A, GiveOnlyOneStateOfTheGroup> for B
{
}

/// The bundle holds one of a list of components. With two, rustc cannot infer the path, and its
/// error shows the name of that parameter.
pub trait HoldsExactlyOneOf<List, Index> {}

impl<B: HoldsOne<First, GiveOnlyOneStateOfTheGroup>, First, Rest, GiveOnlyOneStateOfTheGroup>
    HoldsExactlyOneOf<(First, Rest), At<0, GiveOnlyOneStateOfTheGroup>> for B
{
}
impl<
    B: HoldsExactlyOneOf<Rest, GiveOnlyOneStateOfTheGroup>,
    First,
    Rest,
    GiveOnlyOneStateOfTheGroup,
> HoldsExactlyOneOf<(First, Rest), At<1, GiveOnlyOneStateOfTheGroup>> for B
{
}

/// The archetype declares every component of the bundle.
pub trait Fits<A: ?Sized> {}

impl<B: Parts<Demands<A>: Met>, A: ?Sized> Fits<A> for B {}

/// Each component of `Self` is in the bundle `Whole` once.
pub trait Distinct<Whole, Index> {}

impl<B: Parts<Components: EachOnceIn<Whole, I>>, Whole, I> Distinct<Whole, I> for B {}

/// The components of a bundle, as types that no two impls both match.
pub trait Parts {
    type Components;
    type Demands<A: ?Sized>;
}

impl<T: Component> Parts for T {
    type Components = One<T>;
    type Demands<A: ?Sized> = Demand<A, T>;
}

impl<T: Component> Parts for Option<T> {
    type Components = One<T>;
    type Demands<A: ?Sized> = Demand<A, T>;
}

/// A component, wrapped so that rustc can tell it from a tuple.
pub struct One<T>(PhantomData<T>);

/// Each component in these nested tuples has exactly one path in the bundle `Whole`.
pub trait EachOnceIn<Whole, Index> {}

impl<T, Whole: HoldsOne<T, I>, I> EachOnceIn<Whole, I> for One<T> {}

/// The bundle holds a `T` or an `Option` of it.
pub trait HoldsOne<T, Index> {}

impl<T: Component> HoldsOne<T, Here> for T {}
impl<T: Component> HoldsOne<T, Maybe> for Option<T> {}

/// The end of a path, at a plain component.
pub enum Here {}
/// The end of a path, at an `Option` of a component.
pub enum Maybe {}
/// A path into the `N`th element of a tuple.
pub struct At<const N: usize, Rest>(PhantomData<Rest>);

/// A path that does not end in an `Option`.
pub trait Sure {}

impl Sure for Here {}
impl<const N: usize, Rest: Sure> Sure for At<N, Rest> {}

macro_rules! prove_tuple {
    ($($n:tt $element:ident $index:ident)*) => {
        impl<$($element: Parts),*> Parts for ($($element,)*) {
            type Components = ($($element::Components,)*);
            type Demands<A: ?Sized> = ($($element::Demands<A>,)*);
        }

        impl<Whole, $($element: EachOnceIn<Whole, $index>, $index),*> EachOnceIn<Whole, ($($index,)*)>
            for ($($element,)*) {}

        prove_tuple!(@positions [$($element)*] $($n $element)*);
    };
    (@positions $all:tt) => {};
    (@positions [$($all:ident)*] $n:tt $element:ident $($rest:tt)*) => {
        impl<T, I, $($all),*> HoldsOne<T, At<$n, I>> for ($($all,)*) where $element: HoldsOne<T, I> {}

        prove_tuple!(@positions [$($all)*] $($rest)*);
    };
}

for_tuples!(prove_tuple);
