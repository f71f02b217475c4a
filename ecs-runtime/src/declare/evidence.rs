//! Functions that are never called, and whose symbols tell the checker what reachable code can do.
//!
//! Code that does one of these things mentions the function with [`leave!`]. The linker keeps only
//! the instantiations that `main` can reach, and their symbols spell out the types.

use std::any::type_name_of_val;
use std::hint::black_box;

use super::Entity;

/// Keeps a function of this module in the binary for as long as the calling code is there.
///
/// Taking the address is cheaper than a call, which matters where this runs once for each row.
/// Without debug assertions it is nothing, so a release build holds no trace of it.
macro_rules! leave {
    ($function:ident::<$($ty:ty),*>) => {
        if cfg!(debug_assertions) {
            std::hint::black_box::<fn()>($crate::declare::evidence::$function::<$($ty),*>);
        }
    };
}
pub(crate) use leave;

/// Leaves [`inspected`] for a caller that takes `Entity<impl ..>`, and so cannot name `A`.
#[inline(always)]
pub(crate) fn leave_inspected<M, A: ?Sized, C>(_: Entity<A>) {
    leave!(inspected::<M, A, C>);
}

macro_rules! functions {
    ($($(#[$attribute:meta])* fn $name:ident<$($ty:ident),*>;)*) => {$(
        $(#[$attribute])*
        pub(crate) fn $name<$($ty: ?Sized),*>() {
            // Its own name makes each body different, so that no optimiser merges two of them.
            black_box(type_name_of_val(&$name::<$($ty),*>));
        }
    )*};
}

functions! {
    /// Some code makes a world of the manifest `M`.
    fn created<M>;
    /// Some code loads a world of the manifest `M` from a save or a history.
    fn restored<M>;
    /// Some code spawns an `A`.
    fn spawned<A>;
    /// Some code gives the component `C` to an entity that is an `A`.
    fn attached<A, C>;
    /// Some code converts an entity that is a `From` to a `To`.
    fn converted<From, To>;
    /// Some code calls the accessor of the component `C` on a view of type `V`.
    fn viewed<V, C>;
    /// The host looks at entities that are an `A` in a world of `M`. `Terms` is one component, or
    /// a query's data and filter.
    fn inspected<M, A, Terms>;
    /// The host reads the messages `T` of a world of `M`.
    fn received<M, T>;
    /// The host writes a message `T` to a world of `M`.
    fn sent<M, T>;
    /// The host runs the schedule `S` in a world of `M`.
    fn ran<M, S>;
}
