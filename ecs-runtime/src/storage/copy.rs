//! Making one storage a copy of another of the same manifest. A snapshot holds a storage of its own,
//! so taking one and restoring it are this one job, in opposite directions.

use std::ptr;

use super::column::{CloneValues, clone_values};
use super::{Storage, Table};
use crate::base::{HeldPanic, at_or_default};
use crate::declare::{Component, ComponentData};

/// By component index: how to clone a column's values.
#[derive(Default)]
pub(crate) struct Cloners(Vec<Option<CloneValues>>);

impl Cloners {
    pub fn add<T: Component + Clone>(&mut self) {
        let index = ComponentData::of(T::__DESC).assign_index();
        *at_or_default(&mut self.0, index) = Some(clone_values::<T>);
    }

    fn of(&self, component_index: usize) -> CloneValues {
        self.0[component_index].expect("the manifest has listed each of its components")
    }
}

impl Storage {
    /// Replaces all but the logs with what `source` holds, in the buffers that are already here.
    ///
    /// A `Drop` that panics stops nothing. After a `Clone` that panics, it is as if each entity of
    /// the copy had been despawned: with some left, a relation could lead to one that is missing.
    pub(crate) fn copy_from(&mut self, source: &Self, cloners: &Cloners, panic: &mut HeldPanic) {
        let is_alike = |(a, b): (&Table, &Table)| a.is_like(b);
        assert!(
            self.tables.len() == source.tables.len()
                && self.tables.iter().zip(&source.tables).all(is_alike)
        );
        self.clear_rows(panic);
        self.slots.copy_from(&source.slots);
        self.now = source.now;
        let is_whole = self.indexes.copy_from(&source.indexes, panic)
            && self.tables.iter().zip(&source.tables).all(|(to, from)| {
                // SAFETY: the storage is borrowed exclusively, and the tables are alike. This one
                // has just been cleared.
                unsafe { copy_table(from, to, cloners, panic) }
            });
        if !is_whole {
            self.clear_rows(panic);
            for &entity in source.tables.iter().flat_map(Table::entities) {
                self.slots.release(entity);
            }
        }
    }

    /// The caller must mend the slots, which still name the rows.
    fn clear_rows(&mut self, panic: &mut HeldPanic) {
        for table in &self.tables {
            let len = table.len();
            // SAFETY: the storage is borrowed exclusively, and these are the table's rows.
            unsafe {
                table.set_entities(&[]);
                for column in table.columns() {
                    column.drop_values(len, panic);
                    column.forget_rows(len);
                }
            }
        }
        self.indexes.clear(panic);
    }
}

/// False if a `Clone` panicked, which leaves `to` empty.
///
/// # Safety
///
/// The tables must be of one archetype, and `to` empty and held exclusively.
unsafe fn copy_table(from: &Table, to: &Table, cloners: &Cloners, panic: &mut HeldPanic) -> bool {
    let len = from.len();
    if len == 0 {
        return true;
    }
    // The column that is being cloned, and how many of its rows hold a value that must be dropped.
    let (mut current, mut rows) = (None, 0);
    // SAFETY: the rows are reserved, and each cloner is that of its column's type. The table gets
    // its length only once every column is whole.
    let cloned = panic.run(|| unsafe {
        to.reserve(len);
        for (source, column) in from.columns().iter().zip(to.columns()) {
            (current, rows) = (Some(column), 0);
            column.copy_all_but_values(source, len);
            cloners.of(column.component_index())(source, column, len, &mut rows);
        }
        to.set_entities(from.entities());
    });
    if let (None, Some(failed)) = (cloned, current) {
        for column in to.columns() {
            let is_last = ptr::eq(column, failed);
            // SAFETY: just these rows were cloned, and no table counts them.
            unsafe {
                column.drop_values(if is_last { rows } else { len }, panic);
                column.forget_rows(len);
            }
            if is_last {
                break;
            }
        }
    }
    cloned.is_some()
}
