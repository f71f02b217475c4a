//! The indexes of a world: for each indexed component, which entities have each value.
//!
//! A change takes three steps, so that a user's code cannot leave it half made:
//!
//! 1. [`Indexes::prepare`] finds the chain of each new value. It runs `Hash`, `Eq` and `Clone`, and
//!    changes no chain.
//! 2. The rows change, and [`Indexes::link_prepared`] and [`Indexes::unlink`] follow. No user code runs.
//! 3. [`Indexes::sweep`] drops the keys that no entity has any more.

mod copy;
mod read;

use std::any::Any;
use std::collections::VecDeque;

use contracts_model::descriptor::Indexing;

pub(crate) use self::read::IndexRef;
use super::chains::Chains;
use super::{Slots, Table};
use crate::base::{AnyKeys, HeldPanic, RawEntity, at_or_default};
use crate::declare::{ArchetypeData, ComponentData, ComponentDesc, Entity, EntityError, KeyKind};

/// All of it is empty in a world with no indexed component.
#[derive(Default)]
pub(super) struct Indexes {
    /// In the order in which the manifest's archetypes declare their components.
    all: Vec<Index>,
    /// By component index: the position in `all`.
    positions: Vec<Option<usize>>,
    /// For each indexed value of the change under way, its index, and its chain or why it has none.
    prepared: Vec<(usize, Result<u32, EntityError>)>,
    /// Indexes and chains whose keys may be unused.
    maybe_unused: Vec<(usize, u32)>,
    /// The entities that a relation has yet to be taken from, oldest first, with its index.
    orphans: VecDeque<(RawEntity, usize)>,
}

pub(super) struct Index {
    pub component: &'static ComponentDesc,
    pub component_index: usize,
    pub chains: Chains,
    keys: KeyStore,
}

enum KeyStore {
    Values(Box<dyn AnyKeys>),
    Targets(Relation),
}

struct Relation {
    target_of: fn(&dyn Any) -> RawEntity,
    /// The index of the targets' archetype. `None` for any.
    archetype: Option<usize>,
    cascade: bool,
    acyclic: bool,
}

/// An entity whose relation has lost its target.
pub(super) struct Orphan {
    pub entity: RawEntity,
    pub component_index: usize,
    pub cascade: bool,
}

impl Index {
    fn new(component: &'static ComponentDesc) -> Option<Self> {
        let data = ComponentData::of(component);
        let keys = match (data.indexed?.keys, component.indexing) {
            (KeyKind::Values(new, _), _) => KeyStore::Values(new()),
            (KeyKind::Targets(target_of), Indexing::Relation(relation)) => {
                KeyStore::Targets(Relation {
                    target_of,
                    archetype: (relation.describe_target)().map(ArchetypeData::assign_index),
                    cascade: relation.cascade,
                    acyclic: relation.acyclic,
                })
            }
            (KeyKind::Targets(_), _) => unreachable!("`IndexData` sets the two together"),
        };
        Some(Self {
            component,
            component_index: data.assign_index(),
            chains: Chains::EMPTY,
            keys,
        })
    }

    fn can_lead_to(&self, table: &Table) -> bool {
        matches!(&self.keys, KeyStore::Targets(relation) if table.is_under(relation.archetype))
    }
}

impl Indexes {
    /// Marks the tables that they concern as watched.
    pub fn new(tables: &[Table]) -> Self {
        let mut indexes = Self::default();
        for table in tables {
            for column in table.columns().iter().filter(|column| column.is_indexed()) {
                table.watch();
                let position = at_or_default(&mut indexes.positions, column.component_index());
                if position.is_none() {
                    *position = Some(indexes.all.len());
                    indexes.all.extend(Index::new(column.component()));
                }
            }
        }
        let is_target = |table: &&Table| indexes.all.iter().any(|index| index.can_lead_to(table));
        tables.iter().filter(is_target).for_each(Table::watch);
        indexes
    }

    pub fn all(&self) -> &[Index] {
        &self.all
    }

    #[inline]
    fn position(&self, component_index: usize) -> Option<usize> {
        *self.positions.get(component_index)?
    }

    /// Starts a change.
    pub fn forget_prepared(&mut self) {
        self.prepared.clear();
    }

    /// Finds the chain for a value of a component that some table declares. `holder` is the entity
    /// that gets it, unless that is new, and the table that it will be in.
    pub fn prepare(
        &mut self,
        (component_index, value): (usize, &dyn Any),
        holder: Option<(RawEntity, &Table)>,
        (tables, slots): (&[Table], &Slots),
    ) {
        let position = self.position(component_index).expect("a table declares it");
        let Index {
            component,
            chains,
            keys,
            ..
        } = &mut self.all[position];
        let chain = match keys {
            KeyStore::Values(keys) => {
                let chain = keys.find_or_add(value);
                if chains.first(chain).is_none() {
                    self.maybe_unused.push((position, chain));
                }
                Ok(chain)
            }
            KeyStore::Targets(relation) => {
                let raw = (relation.target_of)(value);
                let table = match holder {
                    Some((holder, table)) if holder == raw => Some(table),
                    _ => slots.locate(raw).and_then(|(table, _)| tables.get(table)),
                };
                let closes_cycle =
                    |(holder, _): (RawEntity, _)| chains.would_close_cycle(slot(holder), slot(raw));
                let (component, target) = (component.ty.name, Entity::new(raw));
                if !table.is_some_and(|table| table.is_under(relation.archetype)) {
                    Err(EntityError::TargetGone { component, target })
                } else if relation.acyclic && holder.is_some_and(closes_cycle) {
                    Err(EntityError::Cycle { component, target })
                } else {
                    Ok(slot(raw))
                }
            }
        };
        self.prepared.push((position, chain));
    }

    /// Fails if a prepared relation was refused.
    pub fn check_prepared(&self) -> Result<(), EntityError> {
        self.prepared
            .iter()
            .try_for_each(|(_, chain)| chain.map(drop))
    }

    /// Puts the entity in the prepared chains. It keeps its place in one that it is in already, and
    /// a relation that was refused makes it an orphan.
    pub fn link_prepared(&mut self, entity: RawEntity) {
        for at in 0..self.prepared.len() {
            match self.prepared[at] {
                (position, Ok(chain))
                    if self.all[position].chains.chain_of(slot(entity)) != Some(chain) =>
                {
                    self.unlink_from(position, entity);
                    self.all[position].chains.append(slot(entity), chain);
                }
                (_, Ok(_)) => {}
                (position, Err(_)) => self.orphans.push_back((entity, position)),
            }
        }
    }

    /// Takes the entity out of a component's index, if it is in it.
    pub fn unlink(&mut self, component_index: usize, entity: RawEntity) {
        if let Some(position) = self.position(component_index) {
            self.unlink_from(position, entity);
        }
    }

    fn unlink_from(&mut self, position: usize, entity: RawEntity) {
        let index = &mut self.all[position];
        if let Some(emptied) = index.chains.remove(slot(entity))
            && matches!(index.keys, KeyStore::Values(_))
        {
            self.maybe_unused.push((position, emptied));
        }
    }

    /// For an entity that leaves a table, for another or for good: makes orphans of those whose
    /// relations can no longer lead to it.
    pub fn release_target(
        &mut self,
        target: RawEntity,
        from: &Table,
        to: Option<&Table>,
        slots: &Slots,
    ) {
        for (position, index) in self.all.iter_mut().enumerate() {
            if index.can_lead_to(from) && !to.is_some_and(|to| index.can_lead_to(to)) {
                while let Some(source) = index.chains.first(slot(target)) {
                    index.chains.remove(source);
                    self.orphans.push_back((slots.occupant(source).0, position));
                }
            }
        }
    }

    pub fn next_orphan(&mut self) -> Option<Orphan> {
        let (entity, position) = self.orphans.pop_front()?;
        let Index {
            component_index,
            ref keys,
            ..
        } = self.all[position];
        let cascade = matches!(keys, KeyStore::Targets(relation) if relation.cascade);
        Some(Orphan {
            entity,
            component_index,
            cascade,
        })
    }

    /// Sweeps, and hands `value` back. If a key's `Drop` panics, `value` is dropped before the panic
    /// goes on: it is likely to panic too, and while unwinding that would abort.
    pub fn sweep_holding<V>(&mut self, value: V) -> V {
        let mut panic = HeldPanic::default();
        self.sweep(&mut panic);
        if !panic.is_held() {
            return value;
        }
        panic.run(|| drop(value));
        panic.resume();
        unreachable!("a panic was held")
    }

    /// Drops the keys that no entity has.
    pub fn sweep(&mut self, panic: &mut HeldPanic) {
        while let Some((position, chain)) = self.maybe_unused.pop() {
            if let Index {
                keys: KeyStore::Values(keys),
                chains,
                ..
            } = &mut self.all[position]
                && chains.first(chain).is_none()
            {
                panic.run(|| keys.remove(chain));
            }
        }
    }
}

#[inline]
fn slot(entity: RawEntity) -> u32 {
    entity.index() as u32
}
