//! The parameters of `#[each]` and `#[each_block]`. Each is either part of the rows' query or an
//! ordinary system parameter, and its type says which.

use std::marker::PhantomData;
use std::mem::ManuallyDrop;

use super::describe::Reach;
use super::param::Params;
use super::{Entities, PrepareContext, Res, RunContext, SystemParam};
use crate::declare::{Access, Archetype, Component, Entity, Extends, Indexed, Resource, Terms};
use crate::query::{
    BlockData, Fetch, Handle, Has, Lookup, Mut, Query, QueryData, QueryFilter, ReadOnly, View,
};

/// The system-parameter half of a parameter that is part of the row.
pub enum Unused {}

// SAFETY: it reaches nothing.
unsafe impl SystemParam for Unused {
    const ACCESS: Access = Access::Nothing;
    type Demands = ();
    type State = ();
    type Item<'w> = ();

    fn prepare(_: &mut PrepareContext<'_>) {}

    #[inline(always)]
    unsafe fn fetch<'w>((): &'w mut (), _: &'w RunContext<'w>) {}

    #[inline(always)]
    fn reborrow<'a>((): &'a mut Self::Item<'_>) -> Self::Item<'a> {}
}

/// A `Has<T>` that the macro has seen, and has made a `bool` in the function's signature. One behind
/// an alias is no parameter.
pub struct AsBool<H>(PhantomData<H>);

/// Declares the trait for the parameters of one form of system.
macro_rules! param_trait {
    ($(#[$attribute:meta])* $name:ident, $data:ident, $part:ident, { $($items:tt)* }) => {
        /// # Safety
        ///
        /// `TERMS` must be those of `Data`, and `ACCESS` must cover `Param`: conflicts are judged
        /// by the constants, and the types are what is fetched. `REACH` must be left as it is.
        $(#[$attribute])*
        pub unsafe trait $name<A: ?Sized> {
            const ACCESS: Access = <Self::Param as SystemParam>::ACCESS;
            const TERMS: Terms = <Self::Data as Fetch<A>>::TERMS;
            const REACH: Reach = Reach(Self::ACCESS, Self::TERMS);
            type Data: $data<A>;
            type Param: SystemParam;
            type Demands;
            /// `'a` is the row's lifetime, and `'r` that of the other parameters.
            type Item<'a, 'r>;

            /// Picks the half that is not empty.
            fn pick<'a, 'r>(
                data: <Self::Data as $data<A>>::$part<'a>,
                param: <Self::Param as SystemParam>::Item<'r>,
            ) -> Self::Item<'a, 'r>;

            $($items)*
        }
    };
}

param_trait! {
    ///
    /// Safe code cannot implement it, to fetch what it does not declare:
    ///
    /// ```compile_fail,E0200
    /// use ecs_runtime::__private::{RowParam, SystemParam, Terms};
    /// use ecs_runtime::prelude::*;
    /// # #[derive(Component)] struct Hull(u32);
    /// # struct Hidden;
    /// impl<A: ?Sized> RowParam<A> for Hidden {
    ///     const TERMS: Terms = Terms::NONE;
    ///     type Data = &'static mut Hull;
    ///     type Param = Entities<'static>;
    ///     type Demands = ();
    ///     type Item<'a, 'r> = ();
    ///
    ///     fn pick<'a, 'r>(
    ///         _: <Self::Data as ecs_runtime::QueryData<A>>::Item<'a>,
    ///         _: <Self::Param as SystemParam>::Item<'r>,
    ///     ) -> Self::Item<'a, 'r> {
    ///     }
    /// }
    /// ```
    #[diagnostic::on_unimplemented(
        message = "`{Self}` cannot be a parameter of an `#[each]` system",
        label = "neither a reference to a component nor a system parameter",
        note = "take a component as `&T`, `&mut T`, `Mut<T>` or an `Option` of those, and a resource as `Res<T>` or `ResMut<T>`",
        note = "a component needs `#[derive(Component)]`",
        note = "`Has<T>` must be written out, with no alias: the function is given a `bool` in its place"
    )]
    RowParam, QueryData, Item, {
        /// Fetches both halves and picks one. An impl that knows which spares a debug build the other.
        ///
        /// # Safety
        ///
        /// As for [`QueryData::fetch`].
        #[inline(always)]
        unsafe fn at_row<'a, 'r>(
            columns: &<Self::Data as Fetch<A>>::Columns,
            row: usize,
            param: &'r mut <Self::Param as SystemParam>::Item<'_>,
        ) -> Self::Item<'a, 'r> {
            // SAFETY: the caller's promise is the same.
            Self::pick(unsafe { Self::Data::fetch(columns, row) }, Self::Param::reborrow(param))
        }
    }
}

param_trait! {
    #[diagnostic::on_unimplemented(
        message = "`{Self}` cannot be a parameter of an `#[each_block]` system",
        label = "neither a slice of components nor a system parameter",
        note = "take components as `&[T]` or `&mut [T]`, and handles as `&[Entity<A>]`"
    )]
    BlockParam, BlockData, Slices, {}
}

/// Lets `#[each]` and `#[each_block]` take a [`SystemParam`]. Rust would not let one impl cover them
/// all, since another crate could make a reference a `SystemParam`.
macro_rules! also_in_each {
    ([$($generics:tt)*] $param:ty) => {
        also_in_each!(@form RowParam, QueryData, Item; [$($generics)*] $param;
            #[inline(always)]
            unsafe fn at_row<'a, 'r>(
                _: &<() as $crate::query::Fetch<A>>::Columns,
                _: usize,
                param: &'r mut <Self as SystemParam>::Item<'_>,
            ) -> Self::Item<'a, 'r> {
                Self::reborrow(param)
            }
        );
        also_in_each!(@form BlockParam, BlockData, Slices; [$($generics)*] $param;);
    };
    (@form $name:ident, $data:ident, $part:ident; [$($generics:tt)*] $param:ty; $($items:tt)*) => {
        // SAFETY: it keeps the default constants.
        unsafe impl<A: ?Sized, $($generics)*> $crate::system::$name<A> for $param where Self: SystemParam {
            type Data = ();
            type Param = Self;
            type Demands = <Self as SystemParam>::Demands;
            type Item<'a, 'r> = <Self as SystemParam>::Item<'r>;

            #[inline(always)]
            fn pick<'a, 'r>(
                (): <() as $crate::query::$data<A>>::$part<'a>,
                param: <Self as SystemParam>::Item<'r>,
            ) -> Self::Item<'a, 'r> {
                param
            }

            $($items)*
        }
    };
}
pub(crate) use also_in_each;

macro_rules! part_of_row {
    ($name:ident, $data:ident, $part:ident, $items:ident; $([$($generics:tt)*] $param:ty => $term:ty, $access:expr;)*) => {$(
        // SAFETY: it keeps the default `TERMS`, and its `Param` reaches nothing.
        unsafe impl<'w, $($generics)*> $name<A> for $param {
            const ACCESS: Access = $access;
            type Data = $term;
            type Param = Unused;
            type Demands = <$term as Fetch<A>>::Demands;
            type Item<'a, 'r> = <$term as $data<A>>::$part<'a>;

            #[inline(always)]
            fn pick<'a, 'r>(
                data: <$term as $data<A>>::$part<'a>,
                (): <Unused as SystemParam>::Item<'r>,
            ) -> Self::Item<'a, 'r> {
                data
            }

            $items!($term);
        }
    )*};
}

macro_rules! fetch_at_row {
    ($term:ty) => {
        #[inline(always)]
        unsafe fn at_row<'a, 'r>(
            columns: &<$term as Fetch<A>>::Columns,
            row: usize,
            _: &'r mut <Unused as SystemParam>::Item<'_>,
        ) -> Self::Item<'a, 'r> {
            // SAFETY: the caller's promise is the same.
            unsafe { <$term as QueryData<A>>::fetch(columns, row) }
        }
    };
}

/// As `fetch_at_row`, with two calls fewer for the commonest terms. Even where a call is inlined, a
/// debug build stores each argument for the debugger.
macro_rules! borrow_at_row {
    ($term:ty) => {
        #[expect(clippy::transmute_ptr_to_ref, reason = "it is `&` or `&mut`")]
        #[inline(always)]
        unsafe fn at_row<'a, 'r>(
            columns: &<$term as Fetch<A>>::Columns,
            row: usize,
            _: &'r mut <Unused as SystemParam>::Item<'_>,
        ) -> Self::Item<'a, 'r> {
            // SAFETY: the caller's promise is the same. An untracked, dense column is only an array.
            unsafe {
                if const { T::__TRACKED || T::__SPARSE } {
                    return <$term as QueryData<A>>::fetch(columns, row);
                }
                std::mem::transmute::<*mut T, Self::Item<'a, 'r>>(columns.values.start.add(row))
            }
        }
    };
}

macro_rules! no_items {
    ($term:ty) => {};
}

part_of_row! {
    RowParam, QueryData, Item, borrow_at_row;
    [A: ?Sized, T: Component] &'w T => Self, Access::Row(T::__DESC);
    [A: ?Sized, T: Component] &'w mut T => Self, Access::Row(T::__DESC);
}

part_of_row! {
    RowParam, QueryData, Item, fetch_at_row;
    [A: ?Sized, T: Component] Mut<'w, T> => Self, Access::Row(T::__DESC);
    [A: ?Sized, T: Component] Option<&'w T> => Self, Access::Row(T::__DESC);
    [A: ?Sized, T: Component] Option<&'w mut T> => Self, Access::Row(T::__DESC);
    [A: ?Sized, T: Component] Option<Mut<'w, T>> => Self, Access::Row(T::__DESC);
    [A: Extends<B> + ?Sized, B: Archetype + ?Sized] Entity<B> => Handle<B>, Access::Nothing;
    [A: ?Sized, T: Component] AsBool<Has<T>> => Has<T>, Access::Row(T::__DESC);
    [A: ?Sized] View<'w, A> => Self, Access::Nothing;
}

part_of_row! {
    BlockParam, BlockData, Slices, no_items;
    [A: ?Sized, T: Component] &'w [T] => &'w T, Access::Row(T::__DESC);
    [A: ?Sized, T: Component] &'w mut [T] => &'w mut T, Access::Row(T::__DESC);
    [A: Extends<B> + ?Sized, B: Archetype + ?Sized] &'w [Entity<B>] => Handle<B>, Access::Nothing;
}

/// The filter of the rows. Every use of it goes through this one trait, so that it has one error.
pub trait RowFilter<A: ?Sized> {
    const TERMS: Terms;
    type Demands;
}

impl<A: ?Sized, F: QueryFilter<A>> RowFilter<A> for F {
    const TERMS: Terms = F::TERMS;
    type Demands = F::Demands;
}

/// A parameter that the threads of a `partitioned` system can all have at once.
///
/// # Safety
///
/// Each row gets a bitwise copy of its item, on any thread, and that must be sound.
pub unsafe trait Partitionable {
    /// It is never called. The derive has rustc confirm in it that each real field is
    /// partitionable or borrows nothing.
    fn confirm_fields() {}
}

macro_rules! partitionable {
    ($([$($generics:tt)*] $param:ty;)*) => {$(
        #[diagnostic::do_not_recommend]
        // SAFETY: the item is `Sync`, and holds only shared references.
        unsafe impl<$($generics)*> Partitionable for $param where for<'w> <Self as SystemParam>::Item<'w>: Sync {}
    )*};
}

partitionable! {
    [] Unused;
    [] Entities<'_>;
    [T: Resource] Res<'_, T>;
    [T: Resource] Option<Res<'_, T>>;
    [A: Archetype + ?Sized, T: Indexed] Lookup<'_, A, T>;
    [A: Archetype + ?Sized, D: QueryData<A> + ReadOnly, F: QueryFilter<A>] Query<'_, A, D, F>;
}

/// The parameters of a `partitioned` system that are no part of the row.
pub(super) struct ForAllThreads<'w, P: Params>(pub P::Items<'w>);

// SAFETY: `Partitionable` allows any thread a copy.
unsafe impl<P: Params + Partitionable> Sync for ForAllThreads<'_, P> {}

impl<'w, P: Params + Partitionable> ForAllThreads<'w, P> {
    #[inline(always)]
    pub fn copy(&self) -> ManuallyDrop<P::Items<'w>> {
        // SAFETY: `Partitionable` allows it, and only the original is dropped.
        ManuallyDrop::new(unsafe { std::ptr::read(&self.0) })
    }
}
