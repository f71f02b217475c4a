//! The terms that choose rows and yield nothing.

use std::marker::PhantomData;

use contracts_model::rules::TermKind;

use super::Specific;
use super::fetch::{Fetch, TableAccess};
use super::span::Span;
use crate::declare::{Component, Demand, Terms, Tracked, declared};
use crate::storage::{ChangeWindow, Coverage, Presence, Table};

/// What a query bound to `A` can be filtered by: [`With`], [`Without`], [`Added`], [`Changed`],
/// [`Or`], [`Exact`], [`Except`], or a tuple of up to 16, all of which must pass. This trait is
/// sealed.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a query filter",
    label = "not a filter",
    note = "a filter is `With<T>`, `Without<T>`, `Added<T>`, `Changed<T>`, `Or<(..)>`, `Exact`, `Except<dyn Archetype>`, or a tuple of those",
    note = "to ask for several components, put them in one tuple: `Query<dyn Archetype, (&A, &B)>`"
)]
pub trait QueryFilter<A: ?Sized>: Fetch<A> + super::sealed::Filter {}

/// Filter: the entity has the component.
#[derive(Debug)]
pub struct With<T>(PhantomData<T>);

/// Filter: the entity lacks the component.
#[derive(Debug)]
pub struct Without<T>(PhantomData<T>);

/// Filter: the tracked component was spawned or inserted since this system last ran.
///
/// On the host, it means since the latest tick began.
#[derive(Debug)]
pub struct Added<T>(PhantomData<T>);

/// Filter: the tracked component was added or written since this system last ran, other than
/// through this system's own queries.
///
/// On the host, it means since the latest tick began.
#[derive(Debug)]
pub struct Changed<T>(PhantomData<T>);

/// Filter: at least one of a tuple of [`With`], [`Added`] and [`Changed`] passes.
#[derive(Debug)]
pub struct Or<T>(PhantomData<T>);

/// Filter: the entity's archetype is the binding itself, and not one that extends it.
#[derive(Debug)]
#[non_exhaustive]
pub struct Exact;

/// Filter: the entity is not an `A`, nor of an archetype that extends it.
///
/// ```
#[doc = port!()]
/// use ecs_runtime::Except;
///
/// world.spawner::<dyn Wreck>().spawn((Hull(0), Scrap(4)));
/// let afloat = world.query_filtered::<AnyArchetype, &Hull, Except<dyn Wreck>>();
/// assert_eq!(afloat.single()?, &Hull(10));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Except<A: ?Sized>(PhantomData<fn() -> *const A>);

impl<A: ?Sized> std::fmt::Debug for Except<A> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("Except")
    }
}

// SAFETY: it reads presence only.
unsafe impl<A: ?Sized, T: Component> Fetch<A> for With<T> {
    const TERMS: Terms = Terms::One(TermKind::With, T::__DESC);
    type Demands = Demand<A, T>;
    type Columns = Presence;

    #[inline]
    fn open(access: TableAccess<'_>) -> Presence {
        access.presence(access.table.column::<T>())
    }

    #[inline]
    fn coverage(presence: &Presence) -> Coverage {
        presence.coverage
    }

    #[inline]
    fn span(table: &Table) -> Span {
        Span::with(table, table.column::<T>())
    }

    #[inline]
    unsafe fn present(presence: &Presence, word: usize) -> u64 {
        // SAFETY: the caller's promise is the same.
        unsafe { presence.word(word) }
    }
}

// SAFETY: it reads presence only, and matches exactly the rows that `With` does not.
unsafe impl<A: ?Sized, T: Component> Fetch<A> for Without<T> {
    const TERMS: Terms = Terms::One(TermKind::Without, T::__DESC);
    type Demands = ();
    type Columns = Presence;

    #[inline]
    fn open(access: TableAccess<'_>) -> Presence {
        <With<T> as Fetch<A>>::open(access)
    }

    #[inline]
    fn coverage(presence: &Presence) -> Coverage {
        match presence.coverage {
            Coverage::None => Coverage::All,
            Coverage::Some => Coverage::Some,
            Coverage::All => Coverage::None,
        }
    }

    #[inline]
    fn span(table: &Table) -> Span {
        Span::without(table, table.column::<T>())
    }

    #[inline]
    unsafe fn present(presence: &Presence, word: usize) -> u64 {
        // SAFETY: the caller's promise is the same.
        !unsafe { presence.word(word) }
    }
}

macro_rules! table_filter {
    ($([$($generics:tt)*] $filter:ty => $terms:expr, |$table:ident| $passes:expr;)*) => {$(
        // SAFETY: it reads nothing, and matches all rows of a table or none.
        unsafe impl<$($generics)*> Fetch<A> for $filter {
            const TERMS: Terms = $terms;
            type Demands = ();
            type Columns = bool;

            #[inline]
            fn open(TableAccess { table: $table, .. }: TableAccess<'_>) -> bool {
                $passes
            }

            #[inline]
            fn coverage(&passes: &bool) -> Coverage {
                if passes { Coverage::All } else { Coverage::None }
            }

            #[inline]
            unsafe fn present(&passes: &bool, _: usize) -> u64 {
                if passes { !0 } else { 0 }
            }
        }
    )*};
}

table_filter! {
    [A: Specific + ?Sized] Exact => Terms::Exact, |table| table.is_exactly::<A>();
    [A: ?Sized, B: Specific + ?Sized] Except<B> => Terms::Except(declared(B::__DESC)),
        |table| !table.is::<B>();
}

#[derive(Clone, Copy)]
pub struct Stamps {
    presence: Presence,
    stamps: *const u64,
    window: ChangeWindow,
    may_be_new: bool,
}

impl Stamps {
    /// Each of `rows` must have the component, and no other query may write its stamp.
    #[inline(always)]
    unsafe fn new_among(&self, word: usize, rows: u64) -> u64 {
        // SAFETY: it is asked only about the caller's rows.
        let test = |bit: u32| unsafe {
            u64::from(
                self.window
                    .is_new(*self.stamps.add(word * 64 + bit as usize)),
            ) << bit
        };
        if !self.may_be_new {
            return 0;
        }
        if rows == !0 {
            return (0..64).fold(0, |new, bit| new | test(bit));
        }
        let (mut rest, mut new) = (rows, 0);
        while rest != 0 {
            new |= test(rest.trailing_zeros());
            rest &= rest - 1;
        }
        new
    }
}

macro_rules! change_filter {
    ($($filter:ident => $stamps:ident;)*) => {$(
        // SAFETY: it reads the component's stamps, which its kind counts as a read.
        unsafe impl<A: ?Sized, T: Tracked> Fetch<A> for $filter<T> {
            const TERMS: Terms = Terms::One(TermKind::$filter, T::__DESC);
            const FILTERS_CHANGES: bool = true;
            type Demands = Demand<A, T>;
            type Columns = Stamps;

            #[inline]
            fn open(access: TableAccess<'_>) -> Stamps {
                let column = access.table.column::<T>();
                Stamps {
                    presence: access.presence(column),
                    stamps: column.$stamps(),
                    window: *access.window,
                    may_be_new: access.window.may_be_new(column.last_change()),
                }
            }

            #[inline]
            fn coverage(stamps: &Stamps) -> Coverage {
                let new = if stamps.may_be_new { Coverage::Some } else { Coverage::None };
                stamps.presence.coverage.and(new)
            }

            #[inline]
            fn span(table: &Table) -> Span {
                Span::with(table, table.column::<T>()).scattered()
            }

            #[inline]
            unsafe fn present(stamps: &Stamps, word: usize) -> u64 {
                // SAFETY: the caller's promise is the same.
                unsafe { stamps.presence.word(word) }
            }

            #[inline(always)]
            unsafe fn changed(stamps: &Stamps, word: usize, rows: u64) -> u64 {
                // SAFETY: the query is present in these rows.
                unsafe { stamps.new_among(word, rows) }
            }
        }

        impl<A: ?Sized, T: Tracked> QueryFilter<A> for $filter<T> {}
        impl<T> Alternative for $filter<T> {}
    )*};
}

change_filter! {
    Added => added;
    Changed => changed;
}

impl<A: ?Sized, T: Component> QueryFilter<A> for With<T> {}
impl<A: ?Sized, T: Component> QueryFilter<A> for Without<T> {}
impl<A: Specific + ?Sized> QueryFilter<A> for Exact {}
impl<A: ?Sized, B: Specific + ?Sized> QueryFilter<A> for Except<B> {}

/// A filter that an `Or` can hold.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be a member of `Or`",
    label = "not `With`, `Added` or `Changed`",
    note = "for other conditions, ask for `Has<T>` or `Option<&T>` and decide in the system's body"
)]
pub trait Alternative {}

impl<T> Alternative for With<T> {}

macro_rules! filter_tuple {
    () => {
        impl<A: ?Sized> QueryFilter<A> for () {}
    };
    ($($n:tt $element:ident $_unused:ident)*) => {
        impl<A: ?Sized, $($element: QueryFilter<A>),*> QueryFilter<A> for ($($element,)*) {}

        impl<A: ?Sized, $($element: Alternative + Fetch<A>),*> QueryFilter<A> for Or<($($element,)*)> {}

        // SAFETY: a row is selected if any element matches it, and none of them fetches.
        unsafe impl<A: ?Sized, $($element: Alternative + Fetch<A>),*> Fetch<A> for Or<($($element,)*)> {
            const TERMS: Terms = Terms::Or(&[$($element::TERMS),*]);
            const FILTERS_CHANGES: bool = $($element::FILTERS_CHANGES)||*;
            type Demands = ($($element::Demands,)*);
            type Columns = ($($element::Columns,)*);

            #[inline]
            fn open(access: TableAccess<'_>) -> Self::Columns {
                ($($element::open(access),)*)
            }

            #[inline]
            fn coverage(columns: &Self::Columns) -> Coverage {
                Coverage::None $(.or($element::coverage(&columns.$n)))*
            }

            #[inline]
            fn span(_: &Table) -> Span {
                Span::SCATTERED
            }

            #[inline]
            unsafe fn present(columns: &Self::Columns, word: usize) -> u64 {
                // SAFETY: the caller's promise is the same.
                unsafe { $($element::present(&columns.$n, word))|* }
            }

            #[inline(always)]
            unsafe fn changed(columns: &Self::Columns, word: usize, rows: u64) -> u64 {
                // SAFETY: each element gets those of the caller's rows that it is present in.
                unsafe {
                    $($element::changed(&columns.$n, word, rows & $element::present(&columns.$n, word)))|*
                }
            }
        }
    };
}

for_tuples!(filter_tuple);
