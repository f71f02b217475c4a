//! An `Option` of a term that borrows a component.

use contracts_model::rules::TermKind;

use super::components::ColumnPointers;
use super::data::{QueryData, ReadOnly};
use super::fetch::{Fetch, TableAccess};
use super::run::RunRow;
use crate::declare::{Component, Terms};

/// A term that an `Option` can hold.
#[diagnostic::on_unimplemented(
    message = "`Option<{Self}>` is not a way to ask for a component",
    label = "expected a reference to a component inside the `Option`",
    note = "write `Option<&T>`, `Option<&mut T>` or `Option<Mut<T>>`"
)]
pub trait Borrow {
    type Component: Component;
    const OPTIONAL_KIND: TermKind;
}

// SAFETY: it matches every row, and fetches from those that have the component.
unsafe impl<A: ?Sized, D: Borrow> Fetch<A> for Option<D> {
    const TERMS: Terms = Terms::One(D::OPTIONAL_KIND, D::Component::__DESC);
    type Demands = ();
    type Columns = ColumnPointers<D::Component>;

    #[inline]
    fn open(access: TableAccess<'_>) -> Self::Columns {
        <&D::Component as Fetch<A>>::open(access)
    }
}

// SAFETY: it fetches what `D` does, from the rows that `D` would select.
unsafe impl<A: ?Sized, D> QueryData<A> for Option<D>
where
    D: Borrow + QueryData<A, Columns = ColumnPointers<<D as Borrow>::Component>>,
{
    type Item<'w> = Option<D::Item<'w>>;
    type ReadItem<'w: 'q, 'q> = Option<D::ReadItem<'w, 'q>>;
    type Stage = D::Stage;
    const EMPTY_STAGE: D::Stage = D::EMPTY_STAGE;
    const HAS_OPTIONS: bool = true;

    #[inline(always)]
    unsafe fn options(column: &Self::Columns, word: usize) -> (u64, u64) {
        // SAFETY: the caller's promise is the same.
        let bits = unsafe { column.presence.word(word) };
        (bits, bits)
    }

    #[inline(always)]
    unsafe fn prepare_writes(column: &Self::Columns) {
        // SAFETY: the caller's promise is the same.
        unsafe { D::prepare_writes(column) }
    }

    #[inline(always)]
    unsafe fn fetch<'w>(column: &Self::Columns, row: usize) -> Self::Item<'w> {
        // SAFETY: the caller's promise is the same, and the row has the component.
        unsafe { some_if!(column.presence.has(row), D::fetch(column, row)) }
    }

    #[inline(always)]
    unsafe fn read<'w: 'q, 'q>(column: &Self::Columns, row: usize) -> Self::ReadItem<'w, 'q> {
        // SAFETY: the caller's promise is the same, and the row has the component.
        unsafe { some_if!(column.presence.has(row), D::read(column, row)) }
    }

    #[inline(always)]
    unsafe fn fetch_staged<'s>(
        column: &Self::Columns,
        at: RunRow,
        stage: &'s mut D::Stage,
    ) -> Self::Item<'s> {
        // SAFETY: the caller's promise is the same, and the row has the component.
        unsafe { some_if!(at.has(&column.presence), D::fetch_staged(column, at, stage)) }
    }

    #[inline(always)]
    unsafe fn fetch_again<'s>(
        column: &Self::Columns,
        row: usize,
        stage: &'s mut D::Stage,
    ) -> Self::Item<'s> {
        // SAFETY: the caller's promise is the same, and the row has the component.
        unsafe { some_if!(column.presence.has(row), D::fetch_again(column, row, stage)) }
    }

    #[inline(always)]
    fn put_back(stage: &mut D::Stage) {
        D::put_back(stage);
    }

    #[inline(always)]
    unsafe fn copy_reads(item: &mut Self::Item<'_>, stage: &mut D::Stage) {
        if let Some(item) = item {
            // SAFETY: the caller's promise is the same.
            unsafe { D::copy_reads(item, stage) };
        }
    }
}

// SAFETY: it holds what `D` holds.
unsafe impl<D: ReadOnly> ReadOnly for Option<D> {}
