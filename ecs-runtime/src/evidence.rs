//! Functions that do nothing, and whose symbols tell the checker what reachable code can do.
//!
//! They are called only with debug assertions on, so release builds hold no trace of them.

use std::any::type_name;
use std::hint::black_box;

/// Some code makes a world of manifest `M`.
#[inline(never)]
pub(crate) fn created<M>() {
    black_box(type_name::<M>());
}

/// Some code gives component `C` to an entity that is an `A`.
#[inline(never)]
pub(crate) fn attached<A: ?Sized, C>() {
    black_box((type_name::<A>(), type_name::<C>()));
}

/// Some code spawns an `A`.
#[inline(never)]
pub(crate) fn spawned<A: ?Sized>() {
    black_box(type_name::<A>());
}

/// Some code converts an entity that is a `From` to a `To`.
#[inline(never)]
pub(crate) fn converted<From: ?Sized, To: ?Sized>() {
    black_box((type_name::<From>(), type_name::<To>()));
}

/// Some code loads a world of the manifest `M`, which may hold anything.
#[cfg(feature = "history")]
#[inline(never)]
pub(crate) fn restored<M>() {
    black_box(type_name::<M>());
}
