//! What a query yields: the trait, tuples, and the terms that borrow no component.

use std::marker::PhantomData;

use contracts_model::rules::TermKind;

use super::Specific;
use super::fetch::{Fetch, TableAccess};
use super::run::{RunRow, WrittenSlices};
use crate::base::RawEntity;
use crate::declare::{AnyArchetype, Component, Entity, Extends, Terms};
use crate::storage::Presence;

/// What a query bound to `A` can yield. This trait is sealed.
///
/// | term | yields | matches |
/// |---|---|---|
/// | `&T`, `&mut T`, [`Mut<T>`](crate::Mut) | the component | entities that have it |
/// | an `Option` of those | the component, if it is there | all |
/// | [`Has<T>`] | `bool` | all |
/// | [`Entity`] | `Entity<A>` | all |
/// | [`View`](crate::View) | a value that implements `A`'s trait | all |
/// | a tuple of up to 16, which may nest | a tuple | what all its terms match |
///
/// # Safety
///
/// Only this crate implements it.
#[diagnostic::on_unimplemented(
    message = "a query cannot yield `{Self}`",
    label = "not query data",
    note = "ask for `&T`, `&mut T`, `Mut<T>`, an `Option` of those, `Has<T>`, `Entity`, `View`, or a tuple",
    note = "filters such as `With<T>` go in the third place: `Query<dyn Archetype, Data, Filter>`"
)]
pub unsafe trait QueryData<A: ?Sized>: Fetch<A> + super::sealed::Data {
    /// What the methods that take `&mut self` yield.
    type Item<'w>;
    /// What the methods that take `&self` yield. What the query only reads lives for `'w`, as the
    /// query could; what it may also write lives for `'q`, the borrow of the query.
    type ReadItem<'w: 'q, 'q>;

    /// Where a loop keeps its copies: see `stage.rs`.
    #[doc(hidden)]
    type Stage;
    #[doc(hidden)]
    const EMPTY_STAGE: Self::Stage;

    /// Whether it has an `Option` or a `Has`.
    #[doc(hidden)]
    const HAS_OPTIONS: bool = false;

    /// Which of the rows `64 * word..` have all of those components, and which have any. The first
    /// row must be in the table.
    #[doc(hidden)]
    #[inline(always)]
    unsafe fn options(_: &Self::Columns, _word: usize) -> (u64, u64) {
        (!0, 0)
    }

    /// Exchanges each array of which `fetch` writes every matching row's element.
    #[doc(hidden)]
    #[inline]
    fn exchange_writes(_: &mut Self::Columns, _: &mut WrittenSlices) {}

    /// Must come before `fetch` on the same columns.
    #[doc(hidden)]
    #[inline(always)]
    unsafe fn prepare_writes(_: &Self::Columns) {}

    /// The row must match, and nothing else may use what the item borrows for `'w`.
    #[doc(hidden)]
    unsafe fn fetch<'w>(columns: &Self::Columns, row: usize) -> Self::Item<'w>;

    /// The row must match, and nothing may write what the item borrows while it lives.
    #[doc(hidden)]
    unsafe fn read<'w: 'q, 'q>(columns: &Self::Columns, row: usize) -> Self::ReadItem<'w, 'q>;

    /// As `fetch`, until the stage is put back or dropped. It must hold nothing before.
    #[doc(hidden)]
    #[inline(always)]
    unsafe fn fetch_staged<'s>(
        columns: &Self::Columns,
        at: RunRow,
        _: &'s mut Self::Stage,
    ) -> Self::Item<'s> {
        // SAFETY: the caller's promise is the same.
        unsafe { Self::fetch(columns, at.row) }
    }

    /// The item that `fetch_staged` gave for this row and stage, once more. The earlier one must
    /// have ended.
    #[doc(hidden)]
    #[inline(always)]
    unsafe fn fetch_again<'s>(
        columns: &Self::Columns,
        row: usize,
        _: &'s mut Self::Stage,
    ) -> Self::Item<'s> {
        // SAFETY: the caller's promise is the same.
        unsafe { Self::fetch(columns, row) }
    }

    /// Returns the copies to their row.
    #[doc(hidden)]
    #[inline(always)]
    fn put_back(_: &mut Self::Stage) {}

    /// Turns each `&T` of the item to a copy in the stage, if `T` is small and `Copy`. The item must
    /// end before the stage moves or is used again.
    #[doc(hidden)]
    #[inline(always)]
    unsafe fn copy_reads(_: &mut Self::Item<'_>, _: &mut Self::Stage) {}

    #[doc(hidden)]
    #[inline(always)]
    unsafe fn fetch_one<'w>(columns: &Self::Columns, row: usize) -> Self::Item<'w> {
        // SAFETY: the caller's promise is that of `fetch`.
        unsafe {
            Self::prepare_writes(columns);
            Self::fetch(columns, row)
        }
    }
}

/// Query data that writes nothing.
///
/// # Safety
///
/// It must not.
#[diagnostic::on_unimplemented(
    message = "`{Self}` writes, and this query may only read",
    label = "asks for mutable access",
    note = "on the host, use `query_mut` or `query_filtered_mut`"
)]
pub unsafe trait ReadOnly {}

/// Implements the data traits for a term whose item is the same whether or not it may write.
macro_rules! read_only_data {
    (
        impl[$($generics:tt)*] $term:ty => for<$w:lifetime> $item:ty,
        |$columns:pat_param, $row:pat_param| $fetch:expr
    ) => {
        // SAFETY: it reads what its `Fetch` lists.
        unsafe impl<$($generics)*> QueryData<A> for $term {
            type Item<$w> = $item;
            type ReadItem<$w: 'q, 'q> = $item;
            type Stage = ();
            const EMPTY_STAGE: () = ();

            #[inline(always)]
            unsafe fn fetch<$w>($columns: &Self::Columns, $row: usize) -> Self::Item<$w> {
                // SAFETY: the row matches, so it is in the table and has what the term demands.
                unsafe { $fetch }
            }

            #[inline(always)]
            unsafe fn read<$w: 'q, 'q>(columns: &Self::Columns, row: usize) -> Self::ReadItem<$w, 'q> {
                // SAFETY: fetching writes nothing.
                unsafe { <Self as QueryData<A>>::fetch(columns, row) }
            }
        }
    };
}
pub(super) use read_only_data;

/// Query data: whether the entity has the component. It does not borrow it.
#[derive(Debug)]
pub struct Has<T>(PhantomData<T>);

// SAFETY: it matches every row, and reads presence only.
unsafe impl<A: ?Sized, T: Component> Fetch<A> for Has<T> {
    const TERMS: Terms = Terms::One(TermKind::Has, T::__DESC);
    type Demands = ();
    type Columns = Presence;

    #[inline]
    fn open(access: TableAccess<'_>) -> Presence {
        access.presence(access.table.column::<T>())
    }
}

// SAFETY: it reads presence only.
unsafe impl<A: ?Sized, T: Component> QueryData<A> for Has<T> {
    type Item<'w> = bool;
    type ReadItem<'w: 'q, 'q> = bool;
    type Stage = ();
    const EMPTY_STAGE: () = ();
    const HAS_OPTIONS: bool = true;

    #[inline(always)]
    unsafe fn options(presence: &Presence, word: usize) -> (u64, u64) {
        // SAFETY: the caller's promise is the same.
        let bits = unsafe { presence.word(word) };
        (bits, bits)
    }

    #[inline(always)]
    unsafe fn fetch<'w>(presence: &Presence, row: usize) -> Self::Item<'w> {
        // SAFETY: the row is in the table.
        unsafe { presence.has(row) }
    }

    #[inline(always)]
    unsafe fn read<'w: 'q, 'q>(presence: &Presence, row: usize) -> Self::ReadItem<'w, 'q> {
        // SAFETY: the row is in the table.
        unsafe { presence.has(row) }
    }

    #[inline(always)]
    unsafe fn fetch_staged<'s>(presence: &Presence, at: RunRow, (): &'s mut ()) -> Self::Item<'s> {
        // SAFETY: the row is in the table.
        unsafe { at.has(presence) }
    }
}

/// The row's handle as a `B`, where plain `Entity` would give the binding.
pub struct Handle<B: ?Sized>(PhantomData<*const B>);

macro_rules! handle_data {
    ($(impl[$($generics:tt)*] $term:ty => $item:ty;)*) => {$(
        // SAFETY: it matches every row, and reads the entity column, which no query writes.
        unsafe impl<$($generics)*> Fetch<A> for $term {
            const TERMS: Terms = Terms::NONE;
            type Demands = ();
            type Columns = *const RawEntity;

            #[inline]
            fn open(access: TableAccess<'_>) -> Self::Columns {
                access.table.entities().as_ptr()
            }
        }

        read_only_data!(
            impl[$($generics)*] $term => for<'w> $item,
            |entities, row| Entity::new(*entities.add(row))
        );
    )*};
}

handle_data! {
    impl[A: ?Sized] Entity<AnyArchetype> => Entity<A>;
    impl[A: Extends<B> + ?Sized, B: Specific + ?Sized] Entity<B> => Entity<B>;
    impl[A: ?Sized, B: ?Sized] Handle<B> => Entity<B>;
}

// SAFETY: it holds no reference.
unsafe impl<T> ReadOnly for Has<T> {}
// SAFETY: it holds no reference.
unsafe impl<B: ?Sized> ReadOnly for Entity<B> {}

macro_rules! data_tuple {
    ($($n:tt $element:ident $_unused:ident)*) => {
        // SAFETY: no element writes.
        unsafe impl<$($element: ReadOnly),*> ReadOnly for ($($element,)*) {}

        #[allow(unused_variables, unused_unsafe, clippy::unused_unit)]
        // SAFETY: it fetches what its elements fetch.
        unsafe impl<A: ?Sized, $($element: QueryData<A>),*> QueryData<A> for ($($element,)*) {
            type Item<'w> = ($($element::Item<'w>,)*);
            type ReadItem<'w: 'q, 'q> = ($($element::ReadItem<'w, 'q>,)*);
            type Stage = ($($element::Stage,)*);
            const EMPTY_STAGE: Self::Stage = ($($element::EMPTY_STAGE,)*);
            const HAS_OPTIONS: bool = false $(|| $element::HAS_OPTIONS)*;

            #[inline(always)]
            unsafe fn options(columns: &Self::Columns, word: usize) -> (u64, u64) {
                // SAFETY: the caller's promise covers each element.
                let each = unsafe { ($($element::options(&columns.$n, word),)*) };
                (!0 $(& each.$n.0)*, 0 $(| each.$n.1)*)
            }

            #[inline]
            fn exchange_writes(columns: &mut Self::Columns, written: &mut WrittenSlices) {
                $($element::exchange_writes(&mut columns.$n, written);)*
            }

            #[inline(always)]
            unsafe fn prepare_writes(columns: &Self::Columns) {
                // SAFETY: the caller's promise covers each element.
                unsafe { $($element::prepare_writes(&columns.$n);)* }
            }

            #[inline(always)]
            unsafe fn fetch<'w>(columns: &Self::Columns, row: usize) -> Self::Item<'w> {
                // SAFETY: the caller's promise covers each element.
                unsafe { ($($element::fetch(&columns.$n, row),)*) }
            }

            #[inline(always)]
            unsafe fn read<'w: 'q, 'q>(columns: &Self::Columns, row: usize) -> Self::ReadItem<'w, 'q> {
                // SAFETY: the caller's promise covers each element.
                unsafe { ($($element::read(&columns.$n, row),)*) }
            }

            #[inline(always)]
            unsafe fn fetch_staged<'s>(
                columns: &Self::Columns,
                at: RunRow,
                stage: &'s mut Self::Stage,
            ) -> Self::Item<'s> {
                // SAFETY: the caller's promise covers each element.
                unsafe { ($($element::fetch_staged(&columns.$n, at, &mut stage.$n),)*) }
            }

            #[inline(always)]
            fn put_back(stage: &mut Self::Stage) {
                $($element::put_back(&mut stage.$n);)*
            }

            #[inline(always)]
            unsafe fn copy_reads(item: &mut Self::Item<'_>, stage: &mut Self::Stage) {
                // SAFETY: the caller's promise covers each element.
                unsafe { $($element::copy_reads(&mut item.$n, &mut stage.$n);)* }
            }

            #[inline(always)]
            unsafe fn fetch_again<'s>(
                columns: &Self::Columns,
                row: usize,
                stage: &'s mut Self::Stage,
            ) -> Self::Item<'s> {
                // SAFETY: the caller's promise covers each element.
                unsafe { ($($element::fetch_again(&columns.$n, row, &mut stage.$n),)*) }
            }
        }
    };
}

for_tuples!(data_tuple);
