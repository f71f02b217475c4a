//! The model test of states, keys and relations: random operations, direct and deferred, while
//! `Drop`, `Hash`, `Eq` and `Clone` panic or lie.
//!
//! `SOUNDNESS_SEEDS=1000` makes it a long run.

mod compare;
mod expected;
mod faults;
mod operation;
mod parts;
#[cfg(feature = "save")]
mod rewind;
mod systems;

use std::collections::BTreeSet;

use ecs_runtime::prelude::*;
use fastrand::Rng;

use self::expected::{Expected, Refusal};
use self::faults::{Fault, KEYS_LIE, with_fault};
use self::operation::{Change, Operation, change_directly, spawn_directly};
use self::parts::*;
use self::systems::{Logs, Script, Trial};
use crate::ledger::Ledger;
use crate::{scaled, seeds};

const STEPS: usize = scaled(600, 40);
/// Keys are numbers below this.
const NUMBERS: u8 = 6;

#[test]
fn a_world_agrees_with_its_model_whatever_panics() {
    let refusals: BTreeSet<_> = seeds().flat_map(|seed| Run::new(seed).finish()).collect();
    assert!(
        cfg!(miri) || refusals.len() == 8,
        "only {refusals:?} were tried"
    );
}

#[test]
fn keys_that_lie_spoil_only_their_own_lookups() {
    KEYS_LIE.set(true);
    seeds()
        .take(2)
        .for_each(|seed| drop(Run::new(seed).finish()));
    KEYS_LIE.set(false);
}

struct Run {
    rng: Rng,
    ledger: Ledger,
    world: World<Trial>,
    expected: Expected,
    /// Every handle that an entity has had, as each type. Many are stale.
    handles: Vec<Entity>,
    nodes: Vec<Value>,
    hubs: Vec<Value>,
    refusals: BTreeSet<Refusal>,
    /// A panic while one key of a bundle is found leaves copies of the others for the next sweep.
    may_have_spare_keys: bool,
}

impl Run {
    fn new(seed: u64) -> Self {
        println!("seed {seed}");
        fastrand::seed(seed);
        let ledger = Ledger::new();
        let script = Script {
            ledger,
            operations: Vec::new(),
            spawned: Vec::new(),
        };
        let mut run = Self {
            rng: Rng::with_seed(seed),
            ledger,
            world: World::new(Trial {
                script,
                logs: Logs::default(),
            }),
            expected: Expected::default(),
            handles: Vec::new(),
            nodes: Vec::new(),
            hubs: Vec::new(),
            refusals: BTreeSet::new(),
            may_have_spare_keys: false,
        };
        let mut first = [None; PARTS];
        for part in [Heat::INDEX, Key::INDEX, Awake::INDEX] {
            first[part] = Some(Value::Number(0));
        }
        run.act_directly(&Operation::Spawn(Kind::Hub, vec![first]), Fault::None);
        run.compare();
        run
    }

    /// Returns the sorts of refusal that it met.
    fn finish(mut self) -> BTreeSet<Refusal> {
        for _ in 0..STEPS {
            self.step();
            self.count_values();
        }
        with_fault(Fault::Drops, || drop(self.world));
        assert_eq!((self.ledger.alive(), RELATIONS_ALIVE.get()), (0, 0));
        self.refusals
    }

    fn step(&mut self) {
        let fault = match self.rng.u8(..6) {
            0 => Fault::Drops,
            1 => Fault::KeyCall(self.rng.u8(..6)),
            _ => Fault::None,
        };
        if self.rng.u8(..3) > 0 {
            let operation = self.operation();
            self.act_directly(&operation, fault);
        } else {
            self.act_through_commands(fault);
        }
        self.compare();
    }

    fn value(&mut self, part: usize) -> Value {
        if !RELATIONS.contains(&part) {
            return Value::Number(self.rng.u8(..NUMBERS));
        }
        let pool = if part == Owner::INDEX {
            &self.hubs
        } else {
            &self.nodes
        };
        let rows = &self.expected.rows;
        let live = pool
            .iter()
            .filter(|value| rows.contains_key(&value.target().unwrap()));
        let live = self
            .rng
            .choice(Vec::from_iter(live))
            .filter(|_| self.rng.u8(..10) > 0);
        *live.or(self.rng.choice(pool)).unwrap()
    }

    /// With `whole`, they meet the contract of the kind.
    fn values(&mut self, kind: Kind, state: Option<usize>, whole: bool) -> Values {
        std::array::from_fn(|part| {
            let is_given = match kind.member(part) {
                b'!' => whole || self.rng.bool(),
                b'?' => self.rng.u8(..3) == 0,
                _ => state == Some(part),
            };
            is_given.then(|| self.value(part))
        })
    }

    fn operation(&mut self) -> Operation {
        let (kind, part) = (self.rng.choice(Kind::ALL).unwrap(), self.rng.usize(..PARTS));
        let state = self.rng.choice(Vec::from_iter(kind.states()));
        let live = self
            .rng
            .choice(self.expected.rows.keys())
            .filter(|_| self.rng.u8(..10) > 0);
        let entity = *live.or(self.rng.choice(&self.handles)).unwrap();
        let change = match self.rng.u8(..100) {
            ..20 if self.expected.rows.len() < 30 => {
                let count = self.rng.choice([1, 1, 4]).unwrap();
                let batch = (0..count).map(|_| self.values(kind, state, true));
                return Operation::Spawn(kind, batch.collect());
            }
            ..25 => Change::Despawn,
            25..35 => Change::Remove(part),
            35..50 => Change::Insert(Parent::INDEX, self.value(Parent::INDEX)),
            50..75 => Change::Insert(part, self.value(part)),
            _ => {
                let state = state.filter(|_| self.rng.bool());
                Change::Convert(kind, self.values(kind, state, false))
            }
        };
        Operation::Change(entity, change)
    }

    fn act_directly(&mut self, operation: &Operation, fault: Fault) {
        let (world, ledger) = (&mut self.world, self.ledger);
        match *operation {
            Operation::Spawn(kind, ref batch) => {
                // After a panic, only `Entered<dyn Node>` can say what was spawned.
                let fault = if kind.is_node() { fault } else { Fault::None };
                let spawned = with_fault(fault, || spawn_directly(world, kind, batch, ledger));
                self.may_have_spare_keys |= spawned.is_none();
                world.tick().unwrap();
                let spawned = spawned.unwrap_or_else(|| world.resources().logs.entered[0].clone());
                for (&entity, &values) in spawned.iter().zip(batch) {
                    self.expected.spawn(entity, kind, values);
                }
                self.handles.extend(spawned);
            }
            Operation::Change(entity, change) => {
                let result = with_fault(fault, || change_directly(world, entity, change, ledger));
                world.tick().unwrap();
                // A panic in a key's code changes nothing, and one in a `Drop` stops nothing.
                if result.is_none() && fault != Fault::Drops {
                    self.may_have_spare_keys = true;
                    return;
                }
                let expected = self.expected.change(entity, change);
                self.refusals.extend(expected.err());
                if let Some(result) = result {
                    assert_eq!(result.map_err(Refusal::from), expected, "{operation:?}");
                }
            }
        }
    }

    fn act_through_commands(&mut self, fault: Fault) {
        // With one command, it is known which one a panic came from.
        let count = if fault == Fault::None { 5 } else { 1 };
        let mut operations: Vec<_> = (0..count).map(|_| self.operation()).collect();
        if let [Operation::Spawn(_, batch)] = &mut operations[..] {
            batch.truncate(1);
        }
        self.world.resources_mut().script.operations = operations.clone();
        let skipped = with_fault(fault, || {
            let report = self.world.tick().unwrap();
            Vec::from_iter(
                report
                    .skipped()
                    .iter()
                    .map(|skipped| Refusal::from(skipped.reason())),
            )
        });
        let spawned = std::mem::take(&mut self.world.resources_mut().script.spawned);
        self.handles.extend(&spawned);
        if skipped.is_none() {
            self.world.tick().unwrap();
            if fault != Fault::Drops {
                self.may_have_spare_keys = true;
                return;
            }
        }
        let (mut spawned, mut refusals) = (spawned.into_iter(), Vec::new());
        for operation in operations {
            match operation {
                Operation::Change(entity, change) => {
                    refusals.extend(self.expected.change(entity, change).err())
                }
                Operation::Spawn(kind, batch) => {
                    for values in batch {
                        let lives = self.expected.spawn(spawned.next().unwrap(), kind, values);
                        refusals.extend((!lives).then_some(Refusal::TargetGone));
                    }
                }
            }
        }
        assert!(skipped.is_none_or(|skipped| skipped == refusals));
    }
}
