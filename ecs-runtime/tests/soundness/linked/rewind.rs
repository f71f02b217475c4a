//! Snapshots of states, keys and relations, while `Clone` and `Drop` panic.

use ecs_runtime::prelude::*;
use ecs_runtime::save::ErrorKind;

use super::Run;
use super::faults::{Fault, with_fault};
use super::parts::RELATIONS_ALIVE;
use crate::{scaled, seeds};

#[test]
fn a_rewound_world_agrees_with_its_model_whatever_panics() {
    let mut emptied = 0;
    for seed in seeds() {
        let mut run = Run::new(seed);
        for _ in 0..scaled(30, 3) {
            (0..5).for_each(|_| run.step());
            emptied += usize::from(run.stray_and_rewind());
        }
        with_fault(Fault::Drops, || drop(run.world));
        assert_eq!((run.ledger.alive(), RELATIONS_ALIVE.get()), (0, 0));
    }
    assert!(cfg!(miri) || emptied > 10, "too few clones panicked");
}

impl Run {
    fn fault_in_a_copy(&mut self) -> Fault {
        // About as many values as the world has, so that the panic comes anywhere or never.
        let clones = (5 * self.expected.rows.len()).min(255) as u8;
        match self.rng.u8(..3) {
            0 => Fault::Drops,
            1 => Fault::KeyCall(self.rng.u8(..=clones)),
            _ => Fault::None,
        }
    }

    /// Returns whether a `Clone` panicked in the restore.
    fn stray_and_rewind(&mut self) -> bool {
        let mut snapshot = self.world.snapshot().unwrap();
        self.step();
        let fault = self.fault_in_a_copy();
        if with_fault(fault, || self.world.snapshot_into(&mut snapshot).unwrap()).is_none() {
            let refused = self.world.restore(&snapshot).unwrap_err();
            assert_eq!(refused.kind(), ErrorKind::Damaged);
            self.compare_entities();
            self.world.snapshot_into(&mut snapshot).unwrap();
        }
        let expected = self.expected.clone();
        let handles = (self.handles.clone(), self.nodes.clone(), self.hubs.clone());
        let had_spare_keys = self.may_have_spare_keys;

        (0..4).for_each(|_| self.step());
        let fault = self.fault_in_a_copy();
        let restored = with_fault(fault, || self.world.restore(&snapshot).unwrap());
        (self.handles, self.nodes, self.hubs) = handles;
        let is_emptied = restored.is_none() && fault != Fault::Drops;
        if is_emptied {
            assert_eq!(self.world.query::<AnyArchetype, ()>().count(), 0);
            self.expected = Default::default();
            self.compare_entities();
            // The emptied world is fit for use.
            let handles = (self.handles.clone(), self.nodes.clone(), self.hubs.clone());
            (0..4).for_each(|_| self.step());
            (self.handles, self.nodes, self.hubs) = handles;
            self.world.restore(&snapshot).unwrap();
        }
        (self.expected, self.may_have_spare_keys) = (expected, had_spare_keys);
        self.compare_entities();
        with_fault(Fault::Drops, || drop(snapshot));
        self.count_values();
        is_emptied
    }
}
