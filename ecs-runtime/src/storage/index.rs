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
    /// By table.
    roles: Vec<Roles>,
    /// For each indexed value of the change under way, its index, and its chain unless it was refused.
    prepared: Vec<(usize, Option<u32>)>,
    /// Why the first of those was refused.
    refusal: Option<EntityError>,
    /// Indexes and chains whose keys may be unused.
    maybe_unused: Vec<(usize, u32)>,
    /// The entities that a relation has yet to be taken from, oldest first, with its index.
    orphans: VecDeque<(RawEntity, usize)>,
}

/// The indexes that concern one table, by their positions.
struct Roles {
    /// Those of its columns, each after the position of that column.
    held: Vec<(usize, usize)>,
    /// The relations that can lead to its entities.
    targeted: Vec<usize>,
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

    /// `position` is this index's own.
    #[inline]
    fn unlink(&mut self, entity: RawEntity, position: usize, maybe_unused: &mut Vec<(usize, u32)>) {
        if let Some(emptied) = self.chains.remove(slot(entity))
            && matches!(self.keys, KeyStore::Values(_))
        {
            maybe_unused.push((position, emptied));
        }
    }

    fn can_lead_to(&self, table: &Table) -> bool {
        matches!(&self.keys, KeyStore::Targets(relation) if table.is_under(relation.archetype))
    }
}

impl Indexes {
    /// Marks the tables that they concern as watched.
    pub fn new(tables: &[Table]) -> Self {
        let mut indexes = Self::default();
        let columns = tables.iter().flat_map(Table::columns);
        for column in columns.filter(|column| column.is_indexed()) {
            let position = at_or_default(&mut indexes.positions, column.component_index());
            if position.is_none() {
                *position = Some(indexes.all.len());
                indexes.all.extend(Index::new(column.component()));
            }
        }
        if !indexes.all.is_empty() {
            indexes.roles = tables.iter().map(|table| indexes.roles_of(table)).collect();
        }
        for (table, roles) in tables.iter().zip(&indexes.roles) {
            if !roles.held.is_empty() || !roles.targeted.is_empty() {
                table.watch();
            }
        }
        indexes
    }

    fn roles_of(&self, table: &Table) -> Roles {
        let columns = table.columns().iter().enumerate();
        let held =
            columns.filter_map(|(at, column)| Some((at, self.position(column.component_index())?)));
        let targeted =
            (0..self.all.len()).filter(|&position| self.all[position].can_lead_to(table));
        Roles {
            held: held.collect(),
            targeted: targeted.collect(),
        }
    }

    pub fn all(&self) -> &[Index] {
        &self.all
    }

    #[inline]
    fn position(&self, component_index: usize) -> Option<usize> {
        *self.positions.get(component_index)?
    }

    /// Starts a change.
    #[inline]
    pub fn forget_prepared(&mut self) {
        self.prepared.clear();
        self.refusal = None;
    }

    /// Finds the chain for a value of a component that some table declares. `holder` is the entity
    /// that gets it, unless that is new, and the table that it will be in.
    #[inline]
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
                Some(chain)
            }
            KeyStore::Targets(relation) => {
                let raw = (relation.target_of)(value);
                let table = match holder {
                    Some((holder, table)) if holder == raw => Some(table),
                    _ => slots.locate(raw).and_then(|(table, _)| tables.get(table)),
                };
                let closes_cycle =
                    |(holder, _): (RawEntity, _)| chains.would_close_cycle(slot(holder), slot(raw));
                let is_gone = !table.is_some_and(|table| table.is_under(relation.archetype));
                if is_gone || relation.acyclic && holder.is_some_and(closes_cycle) {
                    std::hint::cold_path();
                    let (component, target) = (component.ty.name, Entity::new(raw));
                    self.refusal.get_or_insert(match is_gone {
                        true => EntityError::TargetGone { component, target },
                        false => EntityError::Cycle { component, target },
                    });
                    None
                } else {
                    Some(slot(raw))
                }
            }
        };
        self.prepared.push((position, chain));
    }

    /// Fails if a prepared relation was refused.
    #[inline]
    pub fn check_prepared(&self) -> Result<(), EntityError> {
        self.refusal.map_or(Ok(()), Err)
    }

    /// Puts the entity in the prepared chains. It keeps its place in one that it is in already, and
    /// a relation that was refused makes it an orphan.
    #[inline]
    pub fn link_prepared(&mut self, entity: RawEntity) {
        for &(position, chain) in &self.prepared {
            let index = &mut self.all[position];
            match (index.chains.chain_of(slot(entity)), chain) {
                (_, None) => self.orphans.push_back((entity, position)),
                (None, Some(new)) => index.chains.append(slot(entity), new),
                (Some(old), Some(new)) if old != new => {
                    index.unlink(entity, position, &mut self.maybe_unused);
                    index.chains.append(slot(entity), new);
                }
                (Some(_), Some(_)) => {}
            }
        }
    }

    /// Takes the entity out of a component's index, if it is in it.
    pub fn unlink(&mut self, component_index: usize, entity: RawEntity) {
        if let Some(position) = self.position(component_index) {
            self.all[position].unlink(entity, position, &mut self.maybe_unused);
        }
    }

    /// For an entity that leaves the table at `from`, for another or for good. Unlinks it for each
    /// column whose value it loses, and makes orphans of those whose relations can no longer lead to it.
    #[inline(always)]
    pub fn leave_table(
        &mut self,
        entity: RawEntity,
        from: usize,
        to: Option<&Table>,
        is_lost: impl Fn(usize) -> bool,
        slots: &Slots,
    ) {
        let Some(roles) = self.roles.get(from) else {
            return;
        };
        for &(column, position) in &roles.held {
            if is_lost(column) {
                self.all[position].unlink(entity, position, &mut self.maybe_unused);
            }
        }
        for &position in &roles.targeted {
            let index = &mut self.all[position];
            if !to.is_some_and(|to| index.can_lead_to(to)) {
                index.chains.empty(slot(entity), |source| {
                    self.orphans.push_back((slots.occupant(source).0, position));
                });
            }
        }
    }

    /// Whether there is no orphan, and nothing to sweep.
    #[inline]
    pub fn is_settled(&self) -> bool {
        self.orphans.is_empty() && self.maybe_unused.is_empty()
    }

    #[inline]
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
