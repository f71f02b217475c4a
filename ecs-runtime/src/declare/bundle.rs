//! Proofs that a bundle, which is what `spawn` or `convert` is given, meets a contract.
//!
//! Each proof has an `Index` that rustc infers: the path to a component within nested tuples.
//! There is no path to a component that is missing, and two to one that is given twice.
//!
//! The traits that methods name have one blanket impl each. So rustc follows it to the component
//! at fault, and has no other impls to list.

use std::marker::PhantomData;

use contracts_model::words::Inferred;

use super::{Component, Demand, Met};

/// The [`Parts::Shape`] of every bundle. In generic code rustc cannot see that, so a bundle that
/// lacks the bound `Spawns` fails here, once, and not in each proof below.
pub enum Known {}

/// Gives [`Known`], unless `Self` is an error. Then rustc tries none of the proofs.
pub trait KnownAfter {
    type Known;
}

impl<Checked> KnownAfter for Checked {
    type Known = Known;
}

/// The bundle `B` holds everything that the archetype `A` requires, only what it declares, and
/// nothing twice.
///
/// This is one bound and not several, so that a required component that is given twice, which breaks
/// two of them, gives one error.
///
/// # Safety
///
/// Spawning relies on it to fill every required column.
#[diagnostic::on_unimplemented(
    message = "`{B}` is not known to hold what `{A}` requires",
    label = "this could be any bundle",
    note = "add a type parameter `Proof`, which callers leave to rustc, and the bound `{B}: ecs_runtime::Spawns<{A}, Proof>`"
)]
pub unsafe trait Complete<B, A: ?Sized, Index> {}

// SAFETY: `FilledBy` promises the same.
unsafe impl<B, A, I, J> Complete<B, A, (Inferred<I>, J)> for Known
where
    B: Fits<A> + Distinct<B, I>,
    A: FilledBy<B, A, J> + ?Sized,
{
}

/// What `spawn` asks for: [`Complete`], one step removed. So rustc first finds whether `B` is a
/// bundle at all, and if it is none, says only that. `Self` plays no part.
///
/// # Safety
///
/// As for [`Complete`].
pub unsafe trait Proves<B, A: ?Sized, Index> {}

// SAFETY: `Complete` promises the same.
unsafe impl<Any, B: Parts<Shape: Complete<B, A, I>>, A: ?Sized, I> Proves<B, A, I> for Any {}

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
///
/// # Safety
///
/// It must.
pub unsafe trait Fits<A: ?Sized> {}

// SAFETY: each component makes a demand.
unsafe impl<B: Parts<Demands<A>: Met>, A: ?Sized> Fits<A> for B {}

/// Each component of `Self` is in the bundle `Whole` once.
///
/// # Safety
///
/// It must be.
pub unsafe trait Distinct<Whole, Index> {}

// SAFETY: `EachOnceIn` says the same.
unsafe impl<B: Parts<Components: EachOnceIn<Whole, I>>, Whole, I> Distinct<Whole, I> for B {}

/// The components of a bundle, as types that no two impls both match.
///
/// # Safety
///
/// Both types must cover each component.
#[allow(missing_docs)]
pub unsafe trait Parts {
    type Shape;
    type Components;
    type Demands<A: ?Sized>;
}

// SAFETY: it is its one component.
unsafe impl<T: Component> Parts for T {
    type Shape = <T::__Checked as KnownAfter>::Known;
    type Components = One<T>;
    type Demands<A: ?Sized> = Demand<A, T>;
}

// SAFETY: it has at most its one component.
unsafe impl<T: Component> Parts for Option<T> {
    type Shape = Known;
    type Components = One<T>;
    type Demands<A: ?Sized> = Demand<A, T>;
}

/// A component, wrapped so that rustc can tell it from a tuple.
pub struct One<T>(PhantomData<T>);

/// Each component in these nested tuples has exactly one path in the bundle `Whole`.
pub trait EachOnceIn<Whole, Index> {}

impl<T, Whole: HoldsOne<T, I>, I> EachOnceIn<Whole, I> for One<T> {}

/// The bundle holds a `T` or an `Option` of it.
///
/// # Safety
///
/// The path must lead to it.
pub unsafe trait HoldsOne<T, Index> {}

// SAFETY: it is the component.
unsafe impl<T: Component> HoldsOne<T, Here> for T {}
// SAFETY: the path says that it is an `Option`.
unsafe impl<T: Component> HoldsOne<T, Maybe> for Option<T> {}

/// The [`Parts::Components`] of a struct `S` with `#[derive(Bundle)]`. The tuple of its fields cannot
/// stand there, since a public struct may have fields of private types.
pub struct Fields<S>(PhantomData<S>);

/// The [`Parts::Demands`] of such a struct.
pub struct FieldDemands<S, A: ?Sized>(PhantomData<(S, *const A)>);

/// The tuple of the struct's fields is [`Distinct`].
///
/// # Safety
///
/// Only the derive may implement this trait.
pub unsafe trait FieldsOnceIn<Whole, Index> {}

/// The tuple of the struct's fields [`Fits`] the archetype.
///
/// # Safety
///
/// Only the derive may implement this trait.
pub unsafe trait FieldsFit<A: ?Sized> {}

impl<S: FieldsOnceIn<Whole, I>, Whole, I> EachOnceIn<Whole, I> for Fields<S> {}
impl<S: FieldsFit<A>, A: ?Sized> Met for FieldDemands<S, A> {}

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
        // SAFETY: the types cover each element.
        unsafe impl<$($element: Parts),*> Parts for ($($element,)*) {
            type Shape = Known;
            type Components = ($($element::Components,)*);
            type Demands<A: ?Sized> = ($($element::Demands<A>,)*);
        }

        impl<Whole, $($element: EachOnceIn<Whole, $index>, $index),*> EachOnceIn<Whole, ($($index,)*)>
            for ($($element,)*) {}

        prove_tuple!(@positions [$($element)*] $($n $element)*);
    };
    (@positions $all:tt) => {};
    (@positions [$($all:ident)*] $n:tt $element:ident $($rest:tt)*) => {
        // SAFETY: the path goes on in that element.
        unsafe impl<T, I, $($all),*> HoldsOne<T, At<$n, I>> for ($($all,)*) where $element: HoldsOne<T, I> {}

        prove_tuple!(@positions [$($all)*] $($rest)*);
    };
}

for_tuples!(prove_tuple);
