//! Supertraits that no other crate can name, so that none can implement the public traits.
//!
//! `Fetch` alone is not enough: data and filters both have it, so one could pose as the other.

use super::{Added, Changed, Exact, Except, Handle, Has, Mut, Or, View, With, Without};
use crate::declare::Entity;

pub trait Data {}
pub trait Filter {}

impl<T> Data for &T {}
impl<T> Data for &mut T {}
impl<T> Data for Mut<'_, T> {}
impl<D: Data> Data for Option<D> {}
impl<T> Data for Has<T> {}
impl<A: ?Sized> Data for Entity<A> {}
impl<A: ?Sized> Data for Handle<A> {}
impl<A: ?Sized> Data for View<'_, A> {}

impl<T> Filter for With<T> {}
impl<T> Filter for Without<T> {}
impl<T> Filter for Added<T> {}
impl<T> Filter for Changed<T> {}
impl<T> Filter for Or<T> {}
impl Filter for Exact {}
impl<A: ?Sized> Filter for Except<A> {}

macro_rules! seal_tuple {
    ($($n:tt $element:ident $_unused:ident)*) => {
        impl<$($element: Data),*> Data for ($($element,)*) {}
        impl<$($element: Filter),*> Filter for ($($element,)*) {}
    };
}

for_tuples!(seal_tuple);
