//! A cache of the table or column that each kind of change last used.
//!
//! A change must find the entity's table, check it against the handle's archetype, and find the
//! column. That costs more than attaching an optional does, and changes tend to come in runs for one
//! table. A shortcut also lets the CPU start on the table while it still waits for the entity's slot.

use std::marker::PhantomData;
use std::ptr;

use super::{Column, Table};
use crate::declare::{Archetype, Component};

const ENTRIES: usize = 64;

/// They lie within the storage, so that each field is one load.
pub(super) struct Shortcuts([Shortcut; ENTRIES]);

/// Says that a function, given the table at a position, returned a reference.
#[derive(Clone, Copy)]
struct Shortcut {
    /// The function's address, or 0. Two that share an address share their code, and so their answers.
    finder: usize,
    /// The table's position, counted from 1 as a slot counts it.
    number: u32,
    found: *const (),
}

/// Something to look for in a table. The answer must never change.
pub(super) trait Search {
    type Found;
    /// A hash. It only chooses the entry, and never shows that the entry is the right one.
    const KEY: u64;

    /// It should not be inlined, so that a crate has one copy of it, with one address.
    fn find(table: &Table) -> Option<&Self::Found>;
}

/// The table itself, if its entities are `A`s.
pub(super) struct TableOf<A: ?Sized>(PhantomData<A>);

impl<A: Archetype + ?Sized> Search for TableOf<A> {
    type Found = Table;
    const KEY: u64 = A::__TYPE.key;

    #[inline(never)]
    fn find(table: &Table) -> Option<&Table> {
        some_if!(table.is::<A>(), table)
    }
}

/// The column of `T`, if it is [independent](Column::is_independent) and the entities are `A`s.
pub(super) struct OptionalOf<A: ?Sized, T>(PhantomData<(T, A)>);

impl<A: Archetype + ?Sized, T: Component> Search for OptionalOf<A, T> {
    type Found = Column;
    const KEY: u64 = A::__TYPE.key ^ T::__TYPE.key;

    #[inline(never)]
    fn find(table: &Table) -> Option<&Column> {
        let column = table.column::<T>();
        some_if!(table.is::<A>() && column.is_independent(), column)
    }
}

impl Shortcuts {
    pub const EMPTY: Self = Self(
        [Shortcut {
            finder: 0,
            number: 0,
            found: ptr::null(),
        }; ENTRIES],
    );

    /// What the search finds in the table at `position`, if that is remembered. Any position that
    /// fits a `u32` may be asked for.
    #[inline(always)]
    pub fn get<S: Search>(&self, position: usize) -> Option<&S::Found> {
        let entry = &self.0[const { S::KEY as usize % ENTRIES }];
        if entry.number != (position as u32).wrapping_add(1) {
            std::hint::cold_path();
            return None;
        }
        some_if!(
            entry.finder == S::find as *const () as usize,
            // SAFETY: that function returned it, and the caller of `remember` promised that it lasts.
            unsafe { &*(entry.found as *const S::Found) }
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
        let found = S::find(table)?;
        self.0[const { S::KEY as usize % ENTRIES }] = Shortcut {
            finder: S::find as *const () as usize,
            number: position as u32 + 1,
            found: found as *const S::Found as *const (),
        };
        Some(found)
    }
}
