//! The tick under test: a script of deferred operations, two queries that only states keep apart,
//! and a look at the logs.

use std::collections::BTreeSet;

use ecs_runtime::prelude::*;
use ecs_runtime::{Entered, Left};

use super::operation::{Operation, Recorder, defer};
use super::parts::*;
use crate::ledger::Ledger;

#[derive(Resource)]
#[history(transient, keep)]
pub struct Script {
    pub ledger: Ledger,
    pub operations: Vec<Operation>,
    /// What the operations have spawned.
    pub spawned: Vec<Entity>,
}

#[system]
fn perform(
    mut script: ResMut<Script>,
    commands: Commands,
    hubs: Spawner<dyn Hub>,
    leaves: Spawner<dyn Leaf>,
    moths: Spawner<dyn Moth>,
    loose: Spawner<dyn Loose>,
    swarms: Spawner<dyn Swarm>,
) {
    let mut recorder = Recorder {
        commands,
        hubs,
        leaves,
        moths,
        loose,
        swarms,
    };
    for operation in std::mem::take(&mut script.operations) {
        let spawned = defer(&mut recorder, &operation, script.ledger);
        script.spawned.extend(spawned);
    }
}

#[system]
fn hold_both(
    mut awake: Query<dyn Node, &mut Heat, With<Awake>>,
    mut asleep: Query<dyn Node, (&mut Heat, &Asleep)>,
) {
    let asleep = asleep.iter_mut().map(|(heat, _)| heat);
    let all: Vec<&mut Heat> = awake.iter_mut().chain(asleep).collect();
    let places: BTreeSet<_> = all.iter().map(|heat| &raw const **heat).collect();
    assert_eq!(places.len(), all.len(), "one value is borrowed twice");
    for heat in all {
        heat.0.0 = heat.0.0.wrapping_add(1);
    }
}

#[derive(Resource, Clone, Debug, Default, PartialEq)]
pub struct Logs {
    /// For `Node` and for `Hub`.
    pub entered: [Vec<Entity>; 2],
    pub left: [Vec<Entity>; 2],
    /// For each of [`Self::TRACKED`].
    pub removed: [Vec<Entity>; 6],
}

impl Logs {
    pub const TRACKED: [usize; 6] = [
        Badge::INDEX,
        Owner::INDEX,
        Parent::INDEX,
        Awake::INDEX,
        Carried::INDEX,
        Dull::INDEX,
    ];
}

#[system]
fn watch_kinds(
    mut new_nodes: Entered<dyn Node>,
    mut new_hubs: Entered<dyn Hub>,
    mut old_nodes: Left<dyn Node>,
    mut old_hubs: Left<dyn Hub>,
    mut logs: ResMut<Logs>,
) {
    logs.entered = [
        new_nodes.read().map(Entity::erase).collect(),
        new_hubs.read().map(Entity::erase).collect(),
    ];
    logs.left = [old_nodes.read().collect(), old_hubs.read().collect()];
}

#[system]
fn watch_removals(
    mut badge: Removed<Badge>,
    mut owner: Removed<Owner>,
    mut parent: Removed<Parent>,
    mut awake: Removed<Awake>,
    mut carried: Removed<Carried>,
    mut dull: Removed<Dull>,
    mut logs: ResMut<Logs>,
) {
    logs.removed = [
        badge.read().collect(),
        owner.read().collect(),
        parent.read().collect(),
        awake.read().collect(),
        carried.read().collect(),
        dull.read().collect(),
    ];
}

#[manifest(
    archetypes(Hub, Leaf, Moth, Loose, Swarm),
    systems(perform, hold_both, watch_kinds, watch_removals)
)]
pub struct Trial {
    pub script: Script,
    pub logs: Logs,
}
