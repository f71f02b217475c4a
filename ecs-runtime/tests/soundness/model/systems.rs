//! The tick under test: scripts of deferred operations, then writes, then a look at what changed.

use ecs_runtime::prelude::*;

use super::operation::{Operation, Recorder};
use super::parts::*;
use crate::ledger::Ledger;

pub struct Line {
    pub operation: Operation,
    /// Whether to aim a change at the script's latest spawn, which does not exist yet.
    pub at_latest_spawn: bool,
    pub spawned: Vec<Entity>,
}

#[derive(Resource)]
#[history(transient, keep)]
pub struct Script<const N: usize>(pub Vec<Line>);

#[derive(Resource, Clone)]
pub struct Supply(pub Ledger);

fn perform(script: &mut [Line], mut recorder: Recorder<'_>, ledger: Ledger) {
    let mut latest = None;
    for line in script {
        if let (Operation::Change(target, _), true) = (&mut line.operation, line.at_latest_spawn) {
            *target = latest.unwrap_or(*target);
        }
        line.spawned = recorder.defer(&line.operation, ledger);
        latest = line.spawned.last().copied().or(latest);
    }
}

macro_rules! performers {
    ($($name:ident $n:literal)*) => {$(
        #[system]
        fn $name(
            mut script: ResMut<Script<$n>>,
            supply: Res<Supply>,
            commands: Commands,
            light: Spawner<dyn Light>,
            heavy: Spawner<dyn Heavy>,
            giant: Spawner<dyn Giant>,
            stranger: Spawner<dyn Stranger>,
        ) {
            let recorder = Recorder { commands, light, heavy, giant, stranger };
            perform(&mut script.0, recorder, supply.0);
        }
    )*};
}

performers!(alone 0 first 1 second 2 third 3);

// These two share a column.

#[each(dyn Thing, filter = With<Odd>, partitioned)]
fn add_one(plain: &mut Plain) {
    plain.0 = plain.0.wrapping_add(1);
}

#[each_block(dyn Thing, filter = Without<Odd>)]
fn add_two(plains: &mut [Plain]) {
    for plain in plains {
        plain.0 = plain.0.wrapping_add(2);
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Changes {
    pub added: Vec<Entity>,
    pub changed: Vec<Entity>,
    pub removed: Vec<Entity>,
}

#[derive(Resource, Clone)]
pub struct Seen<T>(pub Changes, std::marker::PhantomData<T>);

macro_rules! watchers {
    ($($name:ident $T:ident)*) => {$(
        #[system]
        fn $name(
            added: Query<AnyArchetype, Entity, Added<$T>>,
            changed: Query<AnyArchetype, Entity, Changed<$T>>,
            mut removed: Removed<$T>,
            mut seen: ResMut<Seen<$T>>,
        ) {
            seen.0 = Changes {
                added: added.iter().collect(),
                changed: changed.iter().collect(),
                removed: removed.read().collect(),
            };
        }
    )*};
}

watchers!(watch_text Text watch_rare Rare);

#[manifest(
    archetypes(Light, Heavy, Giant, Stranger),
    systems(
        alone,
        parallel(first, second, third),
        parallel(add_one, add_two),
        parallel(watch_text, watch_rare)
    )
)]
pub struct Trial {
    supply: Supply,
    alone: Script<0>,
    first: Script<1>,
    second: Script<2>,
    third: Script<3>,
    pub text: Seen<Text>,
    pub rare: Seen<Rare>,
}

impl Trial {
    pub fn new(ledger: Ledger) -> Self {
        Self {
            supply: Supply(ledger),
            alone: Script(Vec::new()),
            first: Script(Vec::new()),
            second: Script(Vec::new()),
            third: Script(Vec::new()),
            text: Seen(Changes::default(), Default::default()),
            rare: Seen(Changes::default(), Default::default()),
        }
    }

    /// In the order in which their commands apply.
    pub fn scripts(&mut self) -> [&mut Vec<Line>; 4] {
        [
            &mut self.alone.0,
            &mut self.first.0,
            &mut self.second.0,
            &mut self.third.0,
        ]
    }
}
