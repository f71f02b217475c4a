//! Proofs that a bundle meets a contract.
//!
//! Each proof has an `Index` that rustc infers: the path to a component within nested tuples.
//! There is no path to a component that is missing, and two to one that is given twice.

use std::marker::PhantomData;

use super::{Component, Declares};

/// The bundle `B` holds everything that the archetype `Self` requires. `A` is the archetype that
/// is being spawned, for the message.
///
/// # Safety
///
/// Only the macro may implement this trait: spawning relies on it to fill every required column.
pub unsafe trait Complete<B, A: ?Sized, Index> {}

/// The bundle holds a `T`, and not just an `Option` of it. `A` is there for the message.
///
/// # Safety
///
/// Writing the bundle must write a `T`.
#[diagnostic::on_unimplemented(
    message = "`{A}` requires the component `{T}`, which is not given",
    label = "`{T}` is missing",
    note = "add a `{T}` to the tuple, or make that member of the archetype an `Option`"
)]
pub unsafe trait Provides<T, A: ?Sized, Index> {}

/// The archetype declares every component of the bundle.
pub trait Fits<A: ?Sized> {}

/// Each component of `Self` is in the bundle `Whole` once.
pub trait Distinct<Whole, Index> {}

/// The bundle holds a `T` or an `Option` of it.
pub trait Mentions<T, Index> {}

pub enum Here {}
pub struct At<const N: usize, Rest>(PhantomData<Rest>);

#[diagnostic::do_not_recommend]
// SAFETY: a component writes itself.
unsafe impl<T: Component, A: ?Sized> Provides<T, A, Here> for T {}

impl<T: Component, A: Declares<T> + ?Sized> Fits<A> for T {}
impl<T: Component, A: Declares<T> + ?Sized> Fits<A> for Option<T> {}

impl<T: Component> Mentions<T, Here> for T {}
impl<T: Component> Mentions<T, Here> for Option<T> {}

impl<T: Component, Whole: Mentions<T, I>, I> Distinct<Whole, I> for T {}
impl<T: Component, Whole: Mentions<T, I>, I> Distinct<Whole, I> for Option<T> {}

macro_rules! prove_tuple {
    ($($n:tt $element:ident $index:ident)*) => {
        impl<A: ?Sized, $($element: Fits<A>),*> Fits<A> for ($($element,)*) {}

        impl<Whole, $($element: Distinct<Whole, $index>, $index),*> Distinct<Whole, ($($index,)*)>
            for ($($element,)*) {}

        prove_tuple!(@positions [$($element)*] $($n $element)*);
    };
    (@positions $all:tt) => {};
    (@positions [$($all:ident)*] $n:tt $element:ident $($rest:tt)*) => {
        #[diagnostic::do_not_recommend]
        // SAFETY: a tuple writes each of its elements.
        unsafe impl<T, A: ?Sized, I, $($all),*> Provides<T, A, At<$n, I>> for ($($all,)*)
        where
            $element: Provides<T, A, I>,
        {
        }

        #[diagnostic::do_not_recommend]
        impl<T, I, $($all),*> Mentions<T, At<$n, I>> for ($($all,)*) where $element: Mentions<T, I> {}

        prove_tuple!(@positions [$($all)*] $($rest)*);
    };
}

for_tuples!(prove_tuple);
