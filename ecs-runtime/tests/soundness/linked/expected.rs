//! What a world should hold, with no index: each question is answered by a search.

use std::collections::{BTreeMap, VecDeque};

use ecs_runtime::EntityError;
use ecs_runtime::prelude::*;

use super::operation::Change;
use super::parts::*;
use super::systems::Logs;

#[derive(Clone, Copy)]
pub struct Row {
    pub kind: Kind,
    pub values: Values,
    /// When it got each value.
    since: [u64; PARTS],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Refusal {
    Stale,
    Undeclared,
    Required,
    Incomplete,
    NoState,
    TwoStates,
    TargetGone,
    Cycle,
}

impl From<EntityError> for Refusal {
    fn from(error: EntityError) -> Self {
        match error {
            EntityError::Stale { .. } => Self::Stale,
            EntityError::Undeclared { .. } => Self::Undeclared,
            EntityError::Required { .. } => Self::Required,
            EntityError::Incomplete { .. } => Self::Incomplete,
            EntityError::NoState { .. } => Self::NoState,
            EntityError::TwoStates { .. } => Self::TwoStates,
            EntityError::TargetGone { .. } => Self::TargetGone,
            EntityError::Cycle { .. } => Self::Cycle,
            other => panic!("{other}"),
        }
    }
}

#[derive(Clone, Default)]
pub struct Expected {
    pub rows: BTreeMap<Entity, Row>,
    pub logs: Logs,
    clock: u64,
    /// The entities whose relations have lost their targets.
    orphans: VecDeque<(Entity, usize)>,
}

impl Expected {
    /// The entities whose part passes the test, in the order in which they got their values.
    pub fn holders(&self, part: usize, test: impl Fn(Value) -> bool) -> Vec<Entity> {
        let rows = self
            .rows
            .iter()
            .filter(|(_, row)| row.values[part].is_some_and(&test));
        let mut holders: Vec<_> = rows.map(|(&entity, _)| entity).collect();
        holders.sort_by_key(|entity| self.rows[entity].since[part]);
        holders
    }

    pub fn sources(&self, relation: usize, target: Entity) -> Vec<Entity> {
        self.holders(relation, |value| value.target() == Some(target))
    }

    pub fn ancestors(&self, entity: Entity) -> Vec<Entity> {
        let parent = |entity: &Entity| self.rows.get(entity)?.values[Parent::INDEX]?.target();
        std::iter::successors(parent(&entity), parent).collect()
    }

    pub fn descendants(&self, root: Entity) -> Vec<Entity> {
        let children = self.sources(Parent::INDEX, root).into_iter();
        children
            .flat_map(|child| [vec![child], self.descendants(child)].concat())
            .collect()
    }

    /// Returns whether the entity outlives its spawn.
    pub fn spawn(&mut self, entity: Entity, kind: Kind, values: Values) -> bool {
        for relation in RELATIONS {
            if values[relation]
                .is_some_and(|value| self.check(entity, kind, relation, value).is_err())
            {
                self.orphans.push_back((entity, relation));
            }
        }
        assert!(!self.rows.contains_key(&entity));
        self.put(entity, Some((kind, values)));
        self.settle();
        self.rows.contains_key(&entity)
    }

    /// Returns the value that an insert replaces, or that a remove takes.
    pub fn change(&mut self, entity: Entity, change: Change) -> Result<Option<Value>, Refusal> {
        let Row {
            kind, mut values, ..
        } = *self.rows.get(&entity).ok_or(Refusal::Stale)?;
        let (old, after) = match change {
            Change::Insert(part, _) | Change::Remove(part) if kind.member(part) == b'-' => {
                return Err(Refusal::Undeclared);
            }
            Change::Remove(part) if kind.member(part) == b'!' => return Err(Refusal::Required),
            Change::Remove(part) if kind.member(part) == b's' => return Err(Refusal::NoState),
            Change::Remove(part) => (values[part].take(), Some((kind, values))),
            Change::Insert(part, value) => {
                self.check(entity, kind, part, value)?;
                (values[part], Some((kind, with(values, kind, part, value))))
            }
            Change::Convert(kind, given) => {
                (None, Some((kind, self.converted(entity, kind, given)?)))
            }
            Change::Despawn => (None, None),
        };
        self.put(entity, after);
        self.settle();
        Ok(old)
    }

    fn converted(&self, entity: Entity, kind: Kind, given: Values) -> Result<Values, Refusal> {
        let given = (0..PARTS).filter_map(|part| Some((part, given[part]?)));
        let old = self.rows[&entity].values;
        let carried = std::array::from_fn(|part| old[part].filter(|_| kind.member(part) != b'-'));
        let values = (given.clone()).fold(carried, |values, (part, value)| {
            with(values, kind, part, value)
        });
        if (0..PARTS).any(|part| kind.member(part) == b'!' && values[part].is_none()) {
            return Err(Refusal::Incomplete);
        }
        match kind
            .states()
            .filter(|&state| values[state].is_some())
            .count()
        {
            0 if kind != Kind::Loose => return Err(Refusal::NoState),
            0 | 1 => {}
            _ => return Err(Refusal::TwoStates),
        }
        for (part, value) in given {
            self.check(entity, kind, part, value)?;
        }
        Ok(values)
    }

    /// Whether an entity that will be of this kind can be given the value.
    fn check(&self, entity: Entity, kind: Kind, part: usize, value: Value) -> Result<(), Refusal> {
        let Some(target) = value.target() else {
            return Ok(());
        };
        let kind = if target == entity {
            Some(kind)
        } else {
            self.rows.get(&target).map(|row| row.kind)
        };
        if !kind.is_some_and(|kind| kind.can_be_target_of(part)) {
            return Err(Refusal::TargetGone);
        }
        if part == Parent::INDEX && (target == entity || self.ancestors(target).contains(&entity)) {
            return Err(Refusal::Cycle);
        }
        Ok(())
    }

    /// Replaces the entity's row, and works out from the difference what is logged and orphaned.
    fn put(&mut self, entity: Entity, after: Option<(Kind, Values)>) {
        let before = self.rows.remove(&entity);
        let old = before.map_or([None; PARTS], |row| row.values);
        let new = after.map_or([None; PARTS], |(_, values)| values);
        if let Some((kind, values)) = after {
            self.clock += 1;
            let since = std::array::from_fn(|part| match before {
                Some(row) if old[part] == new[part] => row.since[part],
                _ => self.clock,
            });
            self.rows.insert(
                entity,
                Row {
                    kind,
                    values,
                    since,
                },
            );
        }
        for (part, log) in Logs::TRACKED.into_iter().zip(&mut self.logs.removed) {
            log.extend((old[part].is_some() && new[part].is_none()).then_some(entity));
        }
        let kinds = [before.map(|row| row.kind), after.map(|(kind, _)| kind)];
        let was_and_is = |test: &dyn Fn(Kind) -> bool| kinds.map(|kind| kind.is_some_and(test));
        let watched = [
            was_and_is(&Kind::is_node),
            was_and_is(&|kind| kind == Kind::Hub),
        ];
        for (at, [was, is]) in watched.into_iter().enumerate() {
            self.logs.entered[at].extend((is && !was).then_some(entity));
            self.logs.left[at].extend((was && !is).then_some(entity));
        }
        for relation in RELATIONS {
            if was_and_is(&|kind| kind.can_be_target_of(relation)) == [true, false] {
                let sources = self.sources(relation, entity).into_iter();
                self.orphans
                    .extend(sources.map(|source| (source, relation)));
            }
        }
    }

    fn settle(&mut self) {
        while let Some((entity, relation)) = self.orphans.pop_front() {
            if let Some(&Row {
                kind, mut values, ..
            }) = self.rows.get(&entity)
            {
                values[relation] = None;
                let survives = kind.member(relation) == b'?' && relation != Bond::INDEX;
                self.put(entity, survives.then_some((kind, values)));
            }
        }
    }
}

fn with(mut values: Values, kind: Kind, part: usize, value: Value) -> Values {
    if kind.member(part) == b's' {
        kind.states().for_each(|state| values[state] = None);
    }
    values[part] = Some(value);
    values
}
