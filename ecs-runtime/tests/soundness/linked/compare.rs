//! Comparing a world with its model.

use std::collections::BTreeMap;

use ecs_runtime::Indexed;
use ecs_runtime::prelude::*;

use super::faults::KEYS_LIE;
use super::parts::*;
use super::{NUMBERS, Run};

impl Run {
    /// Follows an operation and the one whole tick after it.
    pub fn compare(&mut self) {
        let logs = std::mem::take(&mut self.expected.logs);
        assert_eq!(self.world.resources().logs, logs);
        for row in self.expected.rows.values_mut() {
            if row.kind.is_node()
                && row.values[Carried::INDEX].is_none()
                && let Some(Value::Number(heat)) = &mut row.values[Heat::INDEX]
            {
                *heat = heat.wrapping_add(1);
            }
        }
        let [nodes, hubs] = logs.entered.map(Vec::into_iter);
        self.nodes.extend(
            nodes
                .filter_map(|it| self.world.downcast(it))
                .map(Value::Node),
        );
        self.hubs.extend(
            hubs.filter_map(|it| self.world.downcast(it))
                .map(Value::Hub),
        );
        self.compare_entities();
    }

    pub fn compare_entities(&self) {
        for part in 0..PARTS {
            with_part!(part, T => self.compare_values::<T>());
        }
        for part in KEYS {
            with_part!(part, T in [Key Badge Asleep] => self.compare_keys::<T>());
        }
        self.compare_relations();
        self.check_packed_tables_are_sorted();
    }

    fn check_packed_tables_are_sorted(&self) {
        let all = self.world.query::<AnyArchetype, Entity>();
        for kind in Kind::ALL {
            let rows = all.iter().map(|entity| &self.expected.rows[&entity]);
            let runs = rows.filter(|row| row.kind == kind).map(|row| {
                let parts = kind.packed().into_iter();
                parts.take_while(|&part| row.values[part].is_none()).count()
            });
            let runs = Vec::from_iter(runs);
            assert!(runs.is_sorted(), "{kind:?} has the runs {runs:?}");
        }
    }

    fn compare_values<T: Part>(&self) {
        let all = self.world.query::<AnyArchetype, (Entity, Option<&T>)>();
        let found = all
            .iter()
            .map(|(entity, part)| (entity, part.map(T::value)));
        let expected = self
            .expected
            .rows
            .iter()
            .map(|(&entity, row)| (entity, row.values[T::INDEX]));
        assert_eq!(BTreeMap::from_iter(found), expected.collect());
    }

    fn compare_keys<T: Part + Indexed<Key = T>>(&self) {
        for value in (0..NUMBERS).map(Value::Number) {
            let key = T::new(value, self.ledger);
            let found = Vec::from_iter(self.world.lookup::<AnyArchetype, T>().of(&key));
            if KEYS_LIE.get() {
                assert!(found.iter().all(|&entity| self.world.has::<T>(entity)));
            } else {
                assert_eq!(found, self.expected.holders(T::INDEX, |held| held == value));
            }
        }
    }

    fn compare_relations(&self) {
        let (world, expected) = (&self.world, &self.expected);
        let recent = |pool: &[Value]| pool[pool.len().saturating_sub(15)..].to_vec();
        for value in [recent(&self.nodes), recent(&self.hubs)].concat() {
            let target = value.target().unwrap();
            match value {
                Value::Node(node) => {
                    for part in [Parent::INDEX, Bond::INDEX, Carried::INDEX] {
                        let found = with_part!(part, T in [Parent Bond Carried] => {
                            Vec::from_iter(world.lookup::<AnyArchetype, T>().of(&node))
                        });
                        assert_eq!(found, expected.sources(part, target));
                    }
                    let tree = world.lookup::<AnyArchetype, Parent>();
                    assert!(tree.descendants(&node).eq(expected.descendants(target)));
                    self.compare_leaves_below(node);
                    assert!(
                        tree.ancestors(&node)
                            .map(Entity::erase)
                            .eq(expected.ancestors(target))
                    );
                }
                Value::Hub(hub) => {
                    let owned = world.lookup::<AnyArchetype, Owner>().of(&hub);
                    assert!(owned.eq(expected.sources(Owner::INDEX, target)));
                }
                Value::Number(_) => unreachable!(),
            }
        }
    }

    /// A lookup that leaves some out, both by `next` and by `fold`, which has a loop of its own.
    fn compare_leaves_below(&self, node: Entity<dyn Node>) {
        let mut expected = Vec::from_iter(self.expected.descendants(node.erase()));
        expected.retain(|entity| self.expected.rows[entity].kind == Kind::Leaf);
        let leaves = self.world.lookup::<dyn Leaf, Parent>().descendants(&node);
        let leaves = leaves.map(Entity::erase);
        assert_eq!(Vec::from_iter(leaves.clone()), expected);
        let mut folded = Vec::new();
        leaves.for_each(|leaf| folded.push(leaf));
        assert_eq!(folded, expected);
    }

    /// What is alive is each entity's values, and one copy of each key that is in use.
    pub fn count_values(&mut self) {
        let values = self
            .expected
            .rows
            .values()
            .flat_map(|row| row.values)
            .flatten();
        let (relations, numbers): (Vec<_>, Vec<_>) =
            values.partition(|value| value.target().is_some());
        assert_eq!(RELATIONS_ALIVE.get(), relations.len());
        let is_used = |part, number| {
            !self
                .expected
                .holders(part, |held| held == Value::Number(number))
                .is_empty()
        };
        let keys: usize = KEYS
            .map(|part| (0..NUMBERS).filter(|&number| is_used(part, number)).count())
            .iter()
            .sum();
        let copies = self.ledger.alive() - numbers.len();
        if !KEYS_LIE.get() {
            self.may_have_spare_keys &= copies > keys;
            assert!(copies == keys || self.may_have_spare_keys);
        }
    }
}
