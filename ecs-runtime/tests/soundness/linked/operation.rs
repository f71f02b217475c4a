//! Operations, and doing them to a real world, at once or through commands.

use ecs_runtime::EntityError;
use ecs_runtime::prelude::*;

use super::parts::*;
use super::systems::Trial;
use crate::ledger::Ledger;

#[derive(Clone, Debug)]
pub enum Operation {
    /// All are in the same state. One alone is spawned without a batch.
    Spawn(Kind, Vec<Values>),
    Change(Entity, Change),
}

#[derive(Clone, Copy, Debug)]
pub enum Change {
    Insert(usize, Value),
    Remove(usize),
    Convert(Kind, Values),
    Despawn,
}

/// Calls a macro with the arguments, and then the archetype of the kind, its field in [`Recorder`],
/// and its required members, optionals and states.
macro_rules! with_kind {
    ($kind:expr, $action:ident!($($arguments:tt)*)) => {
        match $kind {
            Kind::Hub => $action!($($arguments)*, Hub hubs [Heat Key] [Badge Owner Parent Bond] [Awake Asleep Carried]),
            Kind::Leaf => $action!($($arguments)*, Leaf leaves [Heat Key Owner] [Badge Parent Bond] [Awake Asleep Carried]),
            Kind::Moth => $action!($($arguments)*, Moth moths [Heat] [] [Awake Dull]),
            Kind::Loose => $action!($($arguments)*, Loose loose [Heat] [Key Owner Parent Awake Asleep Dull] []),
            Kind::Swarm => $action!($($arguments)*, Swarm swarms [Heat] [Badge Parent] [Awake Asleep Carried Dull]),
        }
    };
}

macro_rules! spawner {
    (world $world:ident, $name:ident $field:ident) => {
        $world.spawner::<dyn $name>()
    };
    (recorder $recorder:ident, $name:ident $field:ident) => {
        $recorder.$field
    };
}

/// Evaluates to the new handles.
macro_rules! spawn {
    ($way:ident $from:ident, $batch:ident, $ledger:ident,
        $name:ident $field:ident [$($required:ident)*] [$($optional:ident)*] [$($state:ident)*]
    ) => {{
        let rest = |values: Values| ($($required::among(values, $ledger).unwrap(),)* $($optional::among(values, $ledger),)*);
        spawn!(@ spawner!($way $from, $name $field), $batch, $ledger, rest, $($state)*)
    }};
    (@ $spawner:expr, $batch:ident, $ledger:ident, $bundle:ident,) => {
        match $batch[..] {
            [values] => vec![$spawner.spawn($bundle(values)).erase()],
            _ => $spawner.spawn_batch($batch.iter().copied().map($bundle)).map(Entity::erase).collect(),
        }
    };
    (@ $spawner:expr, $batch:ident, $ledger:ident, $rest:ident, $($state:ident)+) => {
        $(if $batch[0][$state::INDEX].is_some() {
            let bundle = |values| ($rest(values), $state::among(values, $ledger).unwrap());
            spawn!(@ $spawner, $batch, $ledger, bundle,)
        } else)+ {
            unreachable!("a spawn has a state")
        }
    };
}

macro_rules! convert {
    ($way:ident $from:ident, $entity:ident, $values:ident, $ledger:ident, $finish:expr,
        $name:ident $field:ident [$($required:ident)*] [$($optional:ident)*] [$($state:ident)*]
    ) => {{
        let rest = ($($required::among($values, $ledger),)* $($optional::among($values, $ledger),)*);
        $(if let Some(state) = $state::among($values, $ledger) {
            $finish(spawner!($way $from, $name $field).convert($entity, (rest, state)))
        } else)* {
            $finish(spawner!($way $from, $name $field).convert($entity, rest))
        }
    }};
}

pub fn spawn_directly(
    world: &mut World<Trial>,
    kind: Kind,
    batch: &[Values],
    ledger: Ledger,
) -> Vec<Entity> {
    with_kind!(kind, spawn!(world world, batch, ledger))
}

pub fn change_directly(
    world: &mut World<Trial>,
    entity: Entity,
    change: Change,
    ledger: Ledger,
) -> Result<Option<Value>, EntityError> {
    fn no_value<T>(result: Result<T, EntityError>) -> Result<Option<Value>, EntityError> {
        result.map(|_| None)
    }
    match change {
        Change::Insert(part, value) => with_part!(part, T => {
            Ok(world.insert(entity, T::new(value, ledger))?.map(|old| old.value()))
        }),
        Change::Remove(part) => {
            with_part!(part, T => Ok(world.remove::<T>(entity)?.map(|old| old.value())))
        }
        Change::Convert(kind, values) => with_kind!(
            kind,
            convert!(world world, entity, values, ledger, no_value)
        ),
        Change::Despawn => no_value(world.despawn(entity)),
    }
}

pub struct Recorder<'w> {
    pub commands: Commands<'w>,
    pub hubs: Spawner<'w, dyn Hub>,
    pub leaves: Spawner<'w, dyn Leaf>,
    pub moths: Spawner<'w, dyn Moth>,
    pub loose: Spawner<'w, dyn Loose>,
    pub swarms: Spawner<'w, dyn Swarm>,
}

fn ignore<T>(_: T) {}

/// Returns the handles of the spawns.
pub fn defer(recorder: &mut Recorder<'_>, operation: &Operation, ledger: Ledger) -> Vec<Entity> {
    let (entity, change) = match *operation {
        Operation::Spawn(kind, ref batch) => {
            return with_kind!(kind, spawn!(recorder recorder, batch, ledger));
        }
        Operation::Change(entity, change) => (entity, change),
    };
    match change {
        Change::Insert(part, value) => {
            with_part!(part, T => recorder.commands.insert(entity, T::new(value, ledger)))
        }
        Change::Remove(part) => with_part!(part, T => recorder.commands.remove::<T>(entity)),
        Change::Convert(kind, values) => with_kind!(
            kind,
            convert!(recorder recorder, entity, values, ledger, ignore)
        ),
        Change::Despawn => recorder.commands.despawn(entity),
    }
    Vec::new()
}
