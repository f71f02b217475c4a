//! A cache of the table or column that each kind of change last used.
//!
//! A change must find the entity's table, check it against the handle's archetype, and find the
//! column. That costs more than attaching an optional does, and changes tend to come in runs for one
//! table. A shortcut also lets the CPU start on the table while it still waits for the entity's slot.

use std::marker::PhantomData;
use std::ptr::NonNull;

use super::{Column, Storage, Table};
use crate::base::RawEntity;
use crate::declare::{Archetype, Component};

const ENTRIES: usize = 64;

/// They lie within the storage, so that each field is one load.
pub(super) struct Shortcuts([Shortcut; ENTRIES]);

/// Says that a function, given the table at a position, returned a reference.
#[derive(Clone, Copy)]
struct Shortcut {
    /// The address of a [`finder`], or 0. Two that share an address share their code, and so their answers.
    finder: usize,
    /// The table's position, counted from 1 as a slot counts it.
    number: u32,
    found: NonNull<()>,
}

/// Something to look for in a table. The answer must never change.
pub(super) trait Search {
    type Found;
    /// A hash. It only chooses the entry, and never shows that the entry is the right one.
    const KEY: u64;
    /// Handles of an abstract archetype, and erased ones, may lead to any of several tables. A
    /// shortcut that misses at random costs more than it saves, so they get none.
    const IS_REMEMBERED: bool;

    fn find(table: &Table) -> Option<&Self::Found>;
}

/// The table itself, if its entities are `A`s.
pub(super) struct TableOf<A: ?Sized>(PhantomData<A>);

impl<A: Archetype + ?Sized> Search for TableOf<A> {
    type Found = Table;
    const KEY: u64 = A::__TYPE.key;
    const IS_REMEMBERED: bool = matches!(A::__DESC, Some(archetype) if !archetype.flat.is_abstract);

    #[inline(always)]
    fn find(table: &Table) -> Option<&Table> {
        some_if!(table.is::<A>(), table)
    }
}

/// The column of `T`, if it is [independent](Column::is_independent) and the entities are `A`s.
pub(super) struct OptionalOf<A: ?Sized, T>(PhantomData<(T, A)>);

impl<A: Archetype + ?Sized, T: Component> Search for OptionalOf<A, T> {
    type Found = Column;
    const KEY: u64 = A::__TYPE.key ^ T::__TYPE.key;
    const IS_REMEMBERED: bool = TableOf::<A>::IS_REMEMBERED;

    #[inline(always)]
    fn find(table: &Table) -> Option<&Column> {
        let column = table.column::<T>();
        some_if!(table.is::<A>() && column.is_independent(), column)
    }
}

/// Not inlined, so that a crate has one copy of it for each search, with one address.
#[inline(never)]
fn finder<S: Search>(table: &Table) -> Option<&S::Found> {
    S::find(table)
}

impl Storage {
    /// What the search finds in the entity's table, with that table's position and the entity's row.
    /// It also gives `None` if the answer has yet to be remembered.
    #[inline(always)]
    pub(super) fn shortcut<S: Search>(
        &self,
        entity: RawEntity,
    ) -> Option<(&S::Found, usize, usize)> {
        let (position, row) = some!(self.slots.locate(entity));
        let found = if S::IS_REMEMBERED {
            self.shortcuts.get::<S>(position)
        } else {
            S::find(some!(self.tables.get(position)))
        };
        Some((some!(found), position, row))
    }
}

impl Shortcuts {
    pub const EMPTY: Self = Self(
        [Shortcut {
            finder: 0,
            number: 0,
            found: NonNull::dangling(),
        }; ENTRIES],
    );

    /// What the search finds in the table at `position`, if that is remembered. Any position that
    /// fits a `u32` may be asked for.
    #[inline(always)]
    fn get<S: Search>(&self, position: usize) -> Option<&S::Found> {
        let entry = &self.0[const { S::KEY as usize % ENTRIES }];
        if entry.number != (position as u32).wrapping_add(1) {
            std::hint::cold_path();
            return None;
        }
        some_if!(
            entry.finder == finder::<S> as *const () as usize,
            // SAFETY: that function returned it, and the caller of `remember` promised that it lasts.
            unsafe { entry.found.cast().as_ref() }
        )
    }

    /// Runs the search, and remembers what it finds.
    ///
    /// # Safety
    ///
    /// The table must stay where it is, at `position`, for as long as `get` is called.
    #[inline]
    pub unsafe fn remember<'t, S: Search>(
        &mut self,
        position: usize,
        table: &'t Table,
    ) -> Option<&'t S::Found> {
        let found = finder::<S>(table)?;
        if !S::IS_REMEMBERED {
            return Some(found);
        }
        self.0[const { S::KEY as usize % ENTRIES }] = Shortcut {
            finder: finder::<S> as *const () as usize,
            number: position as u32 + 1,
            found: NonNull::from(found).cast(),
        };
        Some(found)
    }
}
