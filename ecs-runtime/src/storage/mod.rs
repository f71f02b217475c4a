//! Where entities live: a table per concrete archetype, a column per component.
//!
//! Invariants, which hold whenever user code runs (a `Drop` and a batch's iterator included):
//!
//! - **Rows are whole.** Below a table's length, every required column holds a value, and an
//!   optional one does exactly where its presence bit is set. Bits past the length are clear.
//! - **An entity is in one state of each group.** Queries on different states rely on it not to alias.
//! - **A packed table is sorted.** Queries rely on [`Table::packed_rows`] to be just those with a value.
//! - **Slots and rows agree.** A live slot names the row whose entity column names that slot.
//! - **Structure needs `&mut Storage`.** Tables and columns keep their pointers and lengths in
//!   `Cell`s, so that raw pointers to them stay valid, but only methods that are given the storage
//!   exclusively write those. Through `&Storage`, only values and stamps change, by the one query
//!   that has the right to.

#![allow(unsafe_code)]

mod access;
mod buffer;
mod bundle;
mod chains;
mod change;
mod column;
mod convert;
mod copy;
mod despawn;
mod index;
mod last_bundle;
mod logs;
mod moving;
mod packing;
mod plain;
mod queue;
mod shortcuts;
mod slots;
mod spawn;
mod stamps;
mod state;
mod table;
mod watched;

pub use access::{Coverage, Presence, Values};
pub use bundle::{Bundle, Spawns, VisitIndexed};
pub use column::Column;
pub(crate) use copy::Cloners;
pub(crate) use index::IndexRef;
pub(crate) use logs::Topic;
pub use moving::Moving;
pub(crate) use moving::moving;
pub(crate) use queue::{Command, Queue};
pub(crate) use slots::{IdLane, Slots};
pub(crate) use spawn::{Proof, TableMut};
pub use stamps::{ChangeMark, ChangeWindow};
pub(crate) use state::{Cells, ColumnStamps, Flaw, LoadedColumn};
pub use table::Table;

use crate::base::{HeldPanic, RawEntity, at_or_default};
use crate::declare::{Archetype, ArchetypeDesc, Component, Entity, EntityError};

const NO_TABLE: u32 = u32::MAX;

pub struct Storage {
    /// In manifest order.
    tables: Vec<Table>,
    slots: Slots,
    /// By archetype index: the tables that are, or extend, it. Index 0 is for unknown archetypes.
    tables_under: Vec<Vec<u32>>,
    /// By archetype index: the table that is exactly it, or `NO_TABLE`.
    own_tables: Vec<u32>,
    all_tables: Vec<u32>,
    indexes: index::Indexes,
    logs: logs::Logs,
    shortcuts: shortcuts::Shortcuts,
    /// Values that have left their rows and are about to be dropped.
    pending_drops: Vec<despawn::PendingDrop>,
    /// By column of the row that `convert` is removing.
    fates: Vec<despawn::Fate>,
    /// The entities of the latest batch that was spawned one by one.
    batch: Vec<RawEntity>,
    /// The stamp of changes made outside a system. It is newer than what any system has seen.
    now: u64,
}

// SAFETY: every component is `Send`, and the raw pointers lead only into what the storage owns.
unsafe impl Send for Storage {}
// SAFETY: every component is `Sync`, and the `Cell`s are written only through `&mut Storage`.
unsafe impl Sync for Storage {}

impl Storage {
    /// How far a run moves the clock: to its own stamp, and on to that of what follows it.
    const RUN: u64 = 2 * ChangeWindow::STEP;

    pub(crate) fn new(archetypes: impl Iterator<Item = &'static ArchetypeDesc>) -> Self {
        let tables: Vec<Table> = archetypes.map(Table::new).collect();
        assert!(tables.len() <= contracts_model::limits::ARCHETYPES);
        let mut tables_under = vec![Vec::new()];
        for (position, table) in (0..).zip(&tables) {
            for ancestor in table.lineage() {
                at_or_default(&mut tables_under, ancestor).push(position);
            }
        }
        let mut own_tables = vec![NO_TABLE; tables_under.len()];
        for (position, table) in (0..).zip(&tables) {
            own_tables[table.archetype_index()] = position;
        }
        let widest = tables.iter().map(|table| table.columns().len()).max();
        Self {
            all_tables: (0..tables.len() as u32).collect(),
            pending_drops: Vec::with_capacity(widest.unwrap_or(0)),
            fates: Vec::with_capacity(widest.unwrap_or(0)),
            indexes: index::Indexes::new(&tables),
            tables,
            slots: Slots::default(),
            batch: Vec::new(),
            tables_under,
            own_tables,
            logs: logs::Logs::default(),
            shortcuts: shortcuts::Shortcuts::EMPTY,
            now: ChangeWindow::FIRST,
        }
    }

    #[inline(always)]
    pub(crate) fn tables(&self) -> &[Table] {
        &self.tables
    }

    #[inline(always)]
    pub(crate) fn slots(&self) -> &Slots {
        &self.slots
    }

    #[inline]
    pub(crate) fn entity_count(&self) -> usize {
        self.tables.iter().map(Table::len).sum()
    }

    #[inline]
    pub(crate) fn tables_under<A: Archetype + ?Sized>(&self) -> &[u32] {
        if A::__ANY {
            return &self.all_tables;
        }
        let tables = self.tables_under.get(A::__index().get());
        tables.map_or(&[], Vec::as_slice)
    }

    /// The position of the archetype's own table, or one that no table has.
    #[inline]
    pub(crate) fn position_of_table<A: Archetype + ?Sized>(&self) -> usize {
        let own = self.own_tables.get(A::__index().get());
        own.map_or(NO_TABLE, |&position| position) as usize
    }

    /// The table and row of a live handle.
    #[inline]
    pub(crate) fn locate<A: Archetype + ?Sized>(
        &self,
        entity: Entity<A>,
    ) -> Option<(&Table, usize)> {
        let (table, row) = self.slots.locate(entity.raw)?;
        let table = self.tables.get(table)?;
        table.is::<A>().then_some((table, row))
    }

    /// The entity as a `B`, if it exists and is one.
    #[inline]
    pub(crate) fn downcast<B: Archetype + ?Sized>(&self, raw: RawEntity) -> Option<Entity<B>> {
        let entity = Entity::new(raw);
        self.locate(entity).map(|_| entity)
    }

    /// The column and row of a component that the entity has.
    #[inline]
    pub(crate) fn find<T: Component>(
        &self,
        entity: Entity<impl Archetype + ?Sized>,
    ) -> Option<(&Column, usize)> {
        let (table, row) = self.locate(entity)?;
        let column = table.column::<T>();
        // SAFETY: the row is live.
        unsafe { column.presence().has(row) }.then_some((column, row))
    }

    /// The caller must not hand this out while a query that writes is alive.
    #[inline(always)]
    pub(crate) fn get<T: Component>(&self, entity: Entity<impl Archetype + ?Sized>) -> Option<&T> {
        let (table, row) = self.locate(entity)?;
        // SAFETY: the row is live, and only the host calls this, between systems.
        unsafe { table.value::<T>(row).map(|value| &*value) }
    }

    #[inline(always)]
    pub(crate) fn get_mut<T: Component>(
        &mut self,
        entity: Entity<impl Archetype + ?Sized>,
    ) -> Option<&mut T> {
        let (column, row) = self.find::<T>(entity)?;
        // SAFETY: the row has a `T`, and the storage is borrowed exclusively.
        unsafe {
            if T::__TRACKED {
                *column.changed().add(row) = self.now;
                column.last_change().raise(self.now);
            }
            Some(&mut *column.values::<T>().at(row))
        }
    }

    #[inline]
    pub(crate) fn now(&self) -> u64 {
        self.now
    }

    /// The stamp for one run of a system.
    #[inline]
    pub(crate) fn start_run(&mut self) -> u64 {
        let stamp = self.now + ChangeWindow::STEP;
        self.count_runs(1);
        stamp
    }

    /// The stamps for several runs, one after another. The caller must then count those it used.
    #[inline]
    pub(crate) fn upcoming_runs(&self) -> impl Iterator<Item = u64> + use<> {
        let first = self.now + ChangeWindow::STEP;
        (0..).map(move |run| first + run * Self::RUN)
    }

    #[inline]
    pub(crate) fn count_runs(&mut self, runs: usize) {
        self.now += runs as u64 * Self::RUN;
    }
}

impl Drop for Storage {
    fn drop(&mut self) {
        let mut panic = HeldPanic::default();
        for table in &self.tables {
            for column in table.columns() {
                // SAFETY: this is the column's length, and nothing uses its values again.
                unsafe { column.drop_values(table.len(), &mut panic) };
            }
        }
        self.indexes.clear(&mut panic);
        panic.resume_unless_unwinding();
    }
}

#[cold]
fn stale(raw: RawEntity) -> EntityError {
    EntityError::Stale {
        entity: Entity::new(raw),
    }
}
