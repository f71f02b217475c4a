//! Reading out and rebuilding whole tables, for saves and histories.
//!
//! As with `Storage::get`, only the host reads through these, while no query that writes is alive.

use std::{ptr, slice};

use super::index::Index;
use super::{Column, Slots, Storage, Table};
use crate::base::{HeldPanic, RawEntity};
use crate::declare::{Component, ComponentData, ComponentDesc, Entity, EntityError};

/// The stamps of a tracked column.
pub(crate) struct ColumnStamps<List> {
    pub added: List,
    pub changed: List,
}

impl Table {
    /// The values of a required column, unless it is sparse.
    pub(crate) fn dense<T: Component>(&self) -> Option<&[T]> {
        let column = self.column::<T>();
        // SAFETY: such a column holds a value for each row, in row order.
        (column.is_required() && !T::__SPARSE)
            .then(|| unsafe { slice::from_raw_parts(column.values::<T>().at(0), self.len()) })
    }

    /// Each row's value, if it has one.
    pub(crate) fn cells<T: Component>(&self) -> impl Iterator<Item = Option<&T>> {
        let column = self.column::<T>();
        let (presence, values) = (column.presence(), column.values::<T>());
        // SAFETY: the row is in the table, and is read only if it has a value.
        (0..self.len()).map(move |row| unsafe { presence.has(row).then(|| &*values.at(row)) })
    }

    /// When each row's value of a tracked component was added and changed, if it has one.
    pub(crate) fn stamps(
        &self,
        component: &ComponentDesc,
    ) -> impl Iterator<Item = Option<[u64; 2]>> + use<'_> {
        let column = self.column_at(ComponentData::of(component).assign_index());
        assert!(column.is_tracked());
        let (presence, added, changed) = (column.presence(), column.added(), column.changed());
        // SAFETY: the row is in the table, and a tracked column has stamps for each.
        (0..self.len()).map(move |row| unsafe {
            presence
                .has(row)
                .then(|| [*added.add(row), *changed.add(row)])
        })
    }
}

/// A column's values outside a table. A row without a value takes no room for one.
pub(crate) struct Cells<T> {
    /// For each row, whether it has a value.
    pub present: Vec<bool>,
    /// The values of those rows, in order.
    pub values: Vec<T>,
}

impl<T> Cells<T> {
    /// Each row's value, if it has one.
    pub fn iter(&self) -> impl Iterator<Item = Option<&T>> {
        let mut values = self.values.iter();
        (self.present.iter()).map(move |&present| present.then(|| values.next()).flatten())
    }
}

/// The values of one column, ready to move into a table.
pub(crate) struct LoadedColumn {
    values: Box<dyn LoadedValues>,
    stamps: Option<ColumnStamps<Vec<u64>>>,
}

impl LoadedColumn {
    /// A tracked column with no stamps counts as just inserted.
    pub fn new<T: Component>(values: Cells<T>, stamps: Option<ColumnStamps<Vec<u64>>>) -> Self {
        Self {
            values: Box::new(values),
            stamps,
        }
    }
}

trait LoadedValues {
    /// The column of these values. Panics unless they fill it.
    fn column<'t>(&self, table: &'t Table, rows: usize) -> &'t Column;

    /// # Safety
    ///
    /// The column must be what `column` gave, empty, reserved for every row and held exclusively.
    unsafe fn move_into(self: Box<Self>, column: &Column);
}

impl<T: Component> LoadedValues for Cells<T> {
    fn column<'t>(&self, table: &'t Table, rows: usize) -> &'t Column {
        let column = table.column::<T>();
        let filled = self.present.iter().filter(|&&present| present).count();
        assert!(column.is_declared() && self.present.len() == rows);
        assert!(self.values.len() == filled && (filled == rows || !column.is_required()));
        column
    }

    unsafe fn move_into(mut self: Box<Self>, column: &Column) {
        // SAFETY: a shorter length is always valid. The values now belong to this function.
        unsafe { self.values.set_len(0) };
        let rows = (0..self.present.len()).filter(|&row| self.present[row]);
        for (place, row) in rows.enumerate() {
            // SAFETY: the column holds `T`s, and the row is reserved and has no value yet. `column`
            // checked that the buffer has a value for each of these rows, and each is moved once.
            unsafe {
                if T::__SPARSE || !column.is_required() {
                    column.occupy(row, T::__SPARSE);
                }
                // From heap to heap, so that a large value takes no stack.
                let value = self.values.as_ptr().add(place);
                ptr::copy_nonoverlapping(value, column.values::<T>().at(row), 1);
            }
        }
    }
}

impl Storage {
    /// Each indexed component, and the slots of the entities that have it. Those with one value are
    /// together, in the order that a lookup gives them.
    pub(crate) fn lookup_orders(
        &self,
    ) -> impl Iterator<Item = (&'static ComponentDesc, impl Iterator<Item = u32>)> {
        let indexes = self.indexes.all().iter();
        indexes.map(|index| (index.component, index.chains.all()))
    }

    /// Fills an empty storage. `entities` and `columns` have an entry for each table, and a table
    /// with entities has each of its required columns, or this panics. `order` gives what
    /// `lookup_orders` gave, or less. After an error the storage must only be dropped.
    pub(crate) fn fill(
        &mut self,
        entities: &[Vec<RawEntity>],
        columns: Vec<Vec<LoadedColumn>>,
        (free, retired): (&[RawEntity], &[u32]),
        order: &dyn Fn(&ComponentDesc) -> Vec<u32>,
        now: u64,
    ) -> Result<(), Flaw> {
        assert!(entities.len() == self.tables.len() && columns.len() == self.tables.len());
        assert!(self.tables.iter().all(|table| table.len() == 0));
        let slots = Slots::rebuild(entities, free, retired).ok_or(Flaw::Ids)?;
        for ((table, entities), loaded) in self.tables.iter().zip(entities).zip(columns) {
            if !entities.is_empty() {
                // SAFETY: the storage is borrowed exclusively, and the table is empty.
                unsafe { fill_table(table, entities, loaded, now) };
            }
        }
        (self.slots, self.now) = (slots, now);
        for table in self.tables.iter().filter(|table| table.has_states()) {
            for (row, &entity) in table.entities().iter().enumerate() {
                // SAFETY: the row is live.
                let checked = table.check_states(|column| unsafe { column.presence().has(row) });
                checked.map_err(|error| Flaw::Entity(Entity::new(entity), error))?;
            }
        }
        // The program that wrote them may have packed another member, or none.
        for table in self.tables.iter().filter(|table| table.is_packed()) {
            // SAFETY: the storage is borrowed exclusively, and the rows are whole.
            unsafe { table.sort_rows(&mut self.slots) };
        }
        for position in 0..self.indexes.all().len() {
            self.fill_index(position, &order(self.indexes.all()[position].component))?;
        }
        Ok(())
    }

    /// Links the entities in `order`, and then by table and row any that it leaves out.
    fn fill_index(&mut self, position: usize, order: &[u32]) -> Result<(), Flaw> {
        let Self {
            indexes,
            tables,
            slots,
            ..
        } = self;
        let Index {
            component,
            component_index,
            ..
        } = indexes.all()[position];
        let typed = ComponentData::of(component)
            .indexed
            .expect("it has an index")
            .typed;
        let holders = tables
            .iter()
            .filter(|table| table.column_at(component_index).is_declared());
        let listed = order.iter().filter_map(|&slot| slots.try_occupant(slot));
        for entity in listed
            .map(|(entity, _)| entity)
            .chain(holders.flat_map(Table::entities).copied())
        {
            let (table, row) = slots.locate(entity).expect("the entity is live");
            let (table, chains) = (&tables[table], &indexes.all()[position].chains);
            let column = table.column_at(component_index);
            // SAFETY: the row is live.
            let has_value = unsafe { column.presence().has(row) };
            if !has_value || chains.chain_of(entity.index() as u32).is_some() {
                continue;
            }
            // SAFETY: the row has a value, of the type that `typed` is for.
            let value = unsafe { &*typed(column.value(row)) };
            indexes.forget_prepared();
            indexes.prepare(
                (component_index, value),
                Some((entity, table)),
                (tables, slots),
            );
            let checked = indexes.check_prepared();
            checked.map_err(|error| Flaw::Entity(Entity::new(entity), error))?;
            indexes.link_prepared(entity);
        }
        self.settle(HeldPanic::default());
        Ok(())
    }
}

/// Why stored data cannot be a world.
pub(crate) enum Flaw {
    /// They contradict each other.
    Ids,
    /// It breaks its contract.
    Entity(Entity, EntityError),
}

/// # Safety
///
/// The table must be empty and held exclusively.
unsafe fn fill_table(table: &Table, entities: &[RawEntity], loaded: Vec<LoadedColumn>, now: u64) {
    let columns: Vec<_> = loaded
        .iter()
        .map(|loaded| loaded.values.column(table, entities.len()))
        .collect();
    for column in table.columns() {
        let given = columns
            .iter()
            .filter(|&&given| std::ptr::eq(given, column))
            .count();
        assert!(given == 1 || given == 0 && !column.is_required());
    }
    // SAFETY: every row is reserved, each column is written once, and the checks above show that
    // the rows are whole before they are pushed.
    unsafe {
        table.reserve(entities.len());
        for (LoadedColumn { values, stamps }, column) in loaded.into_iter().zip(columns) {
            values.move_into(column);
            if !column.is_tracked() {
                continue;
            }
            for row in 0..entities.len() {
                let stored = stamps
                    .as_ref()
                    .map(|stamps| (stamps.added[row], stamps.changed[row]));
                // A row that was stored without a value may have been given a default one.
                let stored = stored.filter(|&(added, _)| added != 0);
                let (added, changed) = stored.unwrap_or((now, now));
                column.set_stamps(row, added, changed);
            }
        }
        for (row, &entity) in entities.iter().enumerate() {
            table.push(row, entity);
        }
    }
}
