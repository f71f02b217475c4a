//! Random operations, and doing them to a real world.

use ecs_runtime::prelude::*;
use fastrand::Rng;

use super::parts::*;
use super::systems::Trial;
use crate::ledger::Ledger;
use crate::scaled;

#[derive(Clone, Debug)]
pub enum Operation {
    Spawn(Kind, Values),
    SpawnBatch(Kind, Vec<Values>),
    Change(Entity, Change),
}

#[derive(Clone, Copy, Debug)]
pub enum Change {
    Insert(usize, u16),
    Remove(usize),
    Convert(Kind, Values),
    Despawn,
}

impl Operation {
    /// With `thinning`, it mostly despawns.
    pub fn random(rng: &mut Rng, target: Entity, thinning: bool) -> Self {
        let (kind, part) = (rng.choice(Kind::ALL).unwrap(), rng.usize(..PARTS));
        // Optionals that all rows have, or none, take other paths than scattered ones.
        let density = rng.choice([0.0, 0.3, 0.7, 1.0]).unwrap();
        let values = |rng: &mut Rng, whole: bool| {
            std::array::from_fn(|part| {
                let given = whole && kind.requires(part) || rng.f32() < density;
                (given && kind.declares(part)).then(|| value(rng, part))
            })
        };
        let change = match rng.u8(..100) {
            ..70 if thinning => Change::Despawn,
            ..3 => {
                let batch = (0..rng.usize(..scaled(150, 10))).map(|_| values(rng, true));
                return Self::SpawnBatch(kind, batch.collect());
            }
            3..15 => return Self::Spawn(kind, values(rng, true)),
            15..30 => Change::Despawn,
            _ => match rng.u8(..3) {
                0 => Change::Insert(part, value(rng, part)),
                1 => Change::Remove(part),
                _ => Change::Convert(kind, values(rng, false)),
            },
        };
        Self::Change(target, change)
    }
}

pub fn value(rng: &mut Rng, part: usize) -> u16 {
    if part == Tag::INDEX { 0 } else { rng.u16(..) }
}

/// Evaluates the expression with `$A` as the kind's archetype, and two functions from `Values`:
/// `$whole` to a bundle that meets its contract, and `$partial` to a bundle of `Option`s.
macro_rules! with_kind {
    ($kind:expr, $ledger:expr, $A:ident, $whole:ident, $partial:ident => $body:expr) => {
        with_kind!(@ $kind, $ledger, $A, $whole, $partial, $body,
            Light: [Plain] [Odd Text Counted Tag Rare]
            Heavy: [Plain Counted Tag] [Odd Text Aligned]
            Giant: [Plain Counted Tag Rare] [Odd Text Aligned]
            Stranger: [Odd Aligned Text] [Plain])
    };
    (@ $kind:expr, $ledger:expr, $A:ident, $whole:ident, $partial:ident, $body:expr,
        $($name:ident: [$($required:ident)*] [$($optional:ident)*])*
    ) => {
        match $kind {$(
            #[allow(unused_variables)]
            Kind::$name => {
                type $A = dyn $name;
                let optionals = |values: Values| ($($optional::among(values, $ledger),)*);
                let $whole = |values: Values| {
                    (optionals(values), $($required::among(values, $ledger).unwrap()),*)
                };
                let $partial = |values: Values| {
                    ($($required::among(values, $ledger),)* optionals(values))
                };
                $body
            }
        )*}
    };
}

/// Returns the handles of the spawns, and the old value or the error of a change.
pub fn do_directly(
    operation: &Operation,
    world: &mut World<Trial>,
    ledger: Ledger,
) -> (Vec<Entity>, Result<Option<u16>, ecs_runtime::EntityError>) {
    let spawned = match *operation {
        Operation::Spawn(kind, values) => with_kind!(kind, ledger, A, whole, partial => {
            vec![world.spawner::<A>().spawn(whole(values)).erase()]
        }),
        Operation::SpawnBatch(kind, ref batch) => with_kind!(kind, ledger, A, whole, partial => {
            // Every other batch hides its length, so that its table grows while it is written.
            let known = batch.len() % 2 * batch.len();
            let batch = batch[..known].iter().chain(batch[known..].iter().filter(|_| true));
            world.spawner::<A>().spawn_batch(batch.copied().map(whole)).map(Entity::erase).collect()
        }),
        Operation::Change(entity, change) => {
            let old = match change {
                Change::Insert(part, value) => with_part!(part, T => {
                    world.insert(entity, T::new(value, ledger)).map(|old| old.map(|old| old.value()))
                }),
                Change::Remove(part) => with_part!(part, T => {
                    world.remove::<T>(entity).map(|old| old.map(|old| old.value()))
                }),
                Change::Convert(kind, values) => with_kind!(kind, ledger, A, whole, partial => {
                    world.spawner::<A>().convert(entity, partial(values)).map(|_| None)
                }),
                Change::Despawn => world.despawn(entity).map(|()| None),
            };
            return (Vec::new(), old);
        }
    };
    (spawned, Ok(None))
}

pub struct Recorder<'w> {
    pub commands: Commands<'w>,
    pub light: Spawner<'w, dyn Light>,
    pub heavy: Spawner<'w, dyn Heavy>,
    pub giant: Spawner<'w, dyn Giant>,
    pub stranger: Spawner<'w, dyn Stranger>,
}

trait Spawns<'w, A: ?Sized> {
    fn spawner(&mut self) -> &mut Spawner<'w, A>;
}

macro_rules! spawns {
    ($($field:ident $name:ident)*) => {$(
        impl<'w> Spawns<'w, dyn $name> for Recorder<'w> {
            fn spawner(&mut self) -> &mut Spawner<'w, dyn $name> {
                &mut self.$field
            }
        }
    )*};
}

spawns!(light Light heavy Heavy giant Giant stranger Stranger);

impl Recorder<'_> {
    /// Returns the handles of the spawns.
    pub fn defer(&mut self, operation: &Operation, ledger: Ledger) -> Vec<Entity> {
        match *operation {
            Operation::Spawn(kind, values) => with_kind!(kind, ledger, A, whole, partial => {
                vec![Spawns::<A>::spawner(self).spawn(whole(values)).erase()]
            }),
            Operation::SpawnBatch(kind, ref batch) => {
                with_kind!(kind, ledger, A, whole, partial => {
                    let batch = batch.iter().copied().map(whole);
                    Spawns::<A>::spawner(self).spawn_batch(batch).map(Entity::erase).collect()
                })
            }
            Operation::Change(entity, change) => {
                match change {
                    Change::Insert(part, value) => {
                        with_part!(part, T => self.commands.insert(entity, T::new(value, ledger)));
                    }
                    Change::Remove(part) => {
                        with_part!(part, T => self.commands.remove::<T>(entity))
                    }
                    Change::Convert(kind, values) => {
                        with_kind!(kind, ledger, A, whole, partial => {
                            Spawns::<A>::spawner(self).convert(entity, partial(values));
                        })
                    }
                    Change::Despawn => self.commands.despawn(entity),
                }
                Vec::new()
            }
        }
    }
}
