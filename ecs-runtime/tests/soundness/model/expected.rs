//! What a world should hold, kept in the simplest way.

use std::collections::BTreeSet;

use ecs_runtime::EntityError;
use ecs_runtime::prelude::*;

use super::operation::{Change, Operation};
use super::parts::*;
use super::systems::Changes;

#[derive(Clone, Copy)]
pub struct Row {
    pub entity: Entity,
    pub kind: Kind,
    pub values: Values,
    added: [bool; PARTS],
    changed: [bool; PARTS],
}

impl Row {
    fn set(&mut self, part: usize, value: u16) -> Option<u16> {
        self.added[part] = true;
        self.write(part, value)
    }

    pub fn write(&mut self, part: usize, value: u16) -> Option<u16> {
        self.changed[part] = true;
        self.values[part].replace(value)
    }
}

#[derive(Debug, PartialEq)]
pub enum Refusal {
    Stale,
    Undeclared,
    Required,
    Incomplete,
}

impl From<EntityError> for Refusal {
    fn from(error: EntityError) -> Self {
        match error {
            EntityError::Stale { .. } => Self::Stale,
            EntityError::Undeclared { .. } => Self::Undeclared,
            EntityError::Required { .. } => Self::Required,
            EntityError::Incomplete { .. } => Self::Incomplete,
            other => panic!("{other}"),
        }
    }
}

#[derive(Clone, Default)]
pub struct Expected {
    tables: [Vec<Row>; 4],
    removed: [Vec<Entity>; PARTS],
    ids: BTreeSet<u64>,
    /// Every handle that the world has given out, in order.
    pub handles: Vec<Entity>,
}

impl Expected {
    /// In the order in which a query visits them.
    pub fn rows(&self) -> impl Iterator<Item = &Row> {
        self.tables.iter().flatten()
    }

    pub fn rows_mut(&mut self) -> impl Iterator<Item = &mut Row> {
        self.tables.iter_mut().flatten()
    }

    pub fn apply(
        &mut self,
        operation: &Operation,
        spawned: &[Entity],
    ) -> Result<Option<u16>, Refusal> {
        let (kind, batch) = match operation {
            Operation::Spawn(kind, values) => (*kind, std::slice::from_ref(values)),
            Operation::SpawnBatch(kind, batch) => (*kind, &batch[..]),
            Operation::Change(entity, change) => return self.change(*entity, *change),
        };
        assert_eq!(spawned.len(), batch.len());
        for (&entity, &values) in spawned.iter().zip(batch) {
            assert!(
                self.ids.insert(entity.id()),
                "{entity:?} was given out twice"
            );
            self.handles.push(entity);
            let (added, changed) = ([true; PARTS], [true; PARTS]);
            self.push(Row {
                entity,
                kind,
                values,
                added,
                changed,
            });
        }
        Ok(None)
    }

    fn change(&mut self, entity: Entity, change: Change) -> Result<Option<u16>, Refusal> {
        let position = |table: &Vec<Row>| table.iter().position(|row| row.entity == entity);
        let mut places = (0..4).filter_map(|table| Some((table, position(&self.tables[table])?)));
        let (table, position) = places.next().ok_or(Refusal::Stale)?;
        let row = &mut self.tables[table][position];
        let before = row.values;
        let (old, after) = match change {
            Change::Insert(part, _) | Change::Remove(part) if !row.kind.declares(part) => {
                return Err(Refusal::Undeclared);
            }
            Change::Remove(part) if row.kind.requires(part) => return Err(Refusal::Required),
            Change::Insert(part, value) => (row.set(part, value), row.values),
            Change::Remove(part) => (row.values[part].take(), row.values),
            Change::Convert(kind, given) => {
                let mut row = Row { kind, ..*row };
                for (part, given) in given.into_iter().enumerate() {
                    match given {
                        Some(value) => _ = row.set(part, value),
                        None if !kind.declares(part) => row.values[part] = None,
                        None if kind.requires(part) && row.values[part].is_none() => {
                            return Err(Refusal::Incomplete);
                        }
                        None => {}
                    }
                }
                if kind as usize == table {
                    self.tables[table][position] = row;
                } else {
                    self.push(row);
                    self.remove(table, position);
                }
                (None, row.values)
            }
            Change::Despawn => {
                self.remove(table, position);
                (None, [None; PARTS])
            }
        };
        if self.tables[table]
            .get(position)
            .is_some_and(|row| row.entity == entity)
        {
            self.sort(table, position);
        }
        for part in (0..PARTS).filter(|&part| before[part].is_some() && after[part].is_none()) {
            self.removed[part].push(entity);
        }
        Ok(old)
    }

    fn push(&mut self, row: Row) {
        let table = row.kind as usize;
        self.tables[table].push(row);
        self.sort(table, self.tables[table].len() - 1);
    }

    fn remove(&mut self, table: usize, position: usize) {
        self.tables[table][position].values = [None; PARTS];
        let position = self.sort(table, position);
        self.tables[table].swap_remove(position);
    }

    /// Giants with `Aligned` come first. One on the wrong side changes places with the row at the
    /// edge. Returns its position.
    fn sort(&mut self, table: usize, position: usize) -> usize {
        let rows = &mut self.tables[table];
        let has = |row: &Row| row.values[Aligned::INDEX].is_some();
        let is_first = has(&rows[position]);
        let edge = rows.iter().filter(|row| has(row)).count() - usize::from(is_first);
        if table != Kind::Giant as usize || is_first == (position < edge) {
            return position;
        }
        rows.swap(position, edge);
        edge
    }

    /// What has happened to a component since the last call.
    pub fn take_changes(&mut self, part: usize) -> Changes {
        let mut changes = Changes {
            removed: std::mem::take(&mut self.removed[part]),
            ..Changes::default()
        };
        for row in self.rows_mut().filter(|row| row.values[part].is_some()) {
            changes
                .added
                .extend(std::mem::take(&mut row.added[part]).then_some(row.entity));
            changes
                .changed
                .extend(std::mem::take(&mut row.changed[part]).then_some(row.entity));
        }
        changes
    }
}
