//! Random operations, direct and deferred, on a world and on a simple model of it.
//!
//! `SOUNDNESS_SEEDS=1000` makes it a long run.

mod expected;
mod operation;
mod parts;
#[cfg(feature = "save")]
mod rewind;
mod systems;

use std::collections::BTreeMap;
use std::sync::atomic::Ordering::Relaxed;

use ecs_runtime::prelude::*;
use fastrand::Rng;

use self::expected::{Expected, Refusal, Row};
use self::operation::{Operation, do_directly, value};
use self::parts::*;
use self::systems::{Line, Trial};
use crate::ledger::Ledger;
use crate::{scaled, seeds};

const ROUNDS: usize = scaled(60, 4);

#[test]
fn a_world_agrees_with_its_model_and_gives_the_same_ids_on_any_number_of_threads() {
    for seed in seeds() {
        println!("seed {seed}");
        assert_eq!(Run::new(seed, 1).finish(), Run::new(seed, 3).finish());
    }
}

struct Run {
    rng: Rng,
    ledger: Ledger,
    world: World<Trial>,
    expected: Expected,
    foreign: Vec<Entity>,
}

impl Run {
    fn new(seed: u64, threads: usize) -> Self {
        let ledger = Ledger::new();
        let mut other = World::new(Trial::new(ledger));
        let foreign = (0..scaled(3000, 20)).map(|n| {
            let entity = other.spawner::<dyn Light>().spawn(Plain(0));
            if n % 3 != 0 {
                other.despawn(entity).unwrap();
            }
            entity.erase()
        });
        let mut world = World::new(Trial::new(ledger));
        world.set_threads(threads);
        Self {
            rng: Rng::with_seed(seed),
            ledger,
            world,
            expected: Expected::default(),
            foreign: foreign.collect(),
        }
    }

    /// Returns every handle that was given out.
    fn finish(mut self) -> Vec<Entity> {
        for round in 0..ROUNDS {
            // The world grows, and now and then is thinned out, so that slots are reused.
            let thinning = round % 10 >= 6 || self.expected.rows().count() > 600;
            self.act_directly(thinning);
            self.write();
            self.compare();
            self.tick(thinning);
            self.compare();
            #[cfg(feature = "save")]
            if round % 4 == 3 {
                self.stray_and_rewind();
            }
        }
        self.assert_no_slot_is_lost();
        drop(self.world);
        assert_eq!((self.ledger.alive(), TAGS_ALIVE.load(Relaxed)), (0, 0));
        self.expected.handles
    }

    /// Free slots are reused before new ones are made, so filling the world must leave no gap.
    fn assert_no_slot_is_lost(&mut self) {
        let slot = |entity: Entity| entity.id() as u32;
        let highest = self
            .expected
            .handles
            .iter()
            .copied()
            .map(slot)
            .max()
            .unwrap();
        let mut lights = self.world.spawner::<dyn Light>();
        lights.spawn_batch((0..=highest).map(|_| Plain(0)));
        let all = self.world.query::<AnyArchetype, Entity>();
        assert_eq!(all.iter().map(slot).max(), Some(all.count() as u32 - 1));
    }

    /// Mostly a live one, often at a table's end, and else a stale or a foreign one.
    fn handle(&mut self) -> Entity {
        let Self { rng, expected, .. } = self;
        let live = expected.rows().count();
        let row = match rng.u8(..10) {
            ..7 => expected.rows().nth(rng.usize(..=live)),
            7 => {
                let kind = rng.choice(Kind::ALL).unwrap();
                expected.rows().filter(|row| row.kind == kind).last()
            }
            _ => None,
        };
        let pool = if rng.bool() {
            &expected.handles
        } else {
            &self.foreign
        };
        let other = *rng.choice(pool).unwrap_or(&self.foreign[0]);
        row.map_or(other, |row| row.entity)
    }

    fn operation(&mut self, thinning: bool) -> Operation {
        let target = self.handle();
        Operation::random(&mut self.rng, target, thinning)
    }

    fn act_directly(&mut self, thinning: bool) {
        for _ in 0..scaled(40, 15) {
            let operation = self.operation(thinning);
            let (spawned, result) = do_directly(&operation, &mut self.world, self.ledger);
            let expected = self.expected.apply(&operation, &spawned);
            assert_eq!(result.map_err(Refusal::from), expected, "{operation:?}");
        }
    }

    /// Overwrites one kind of component: by handle, or in some or all rows of a query.
    fn write(&mut self) {
        let (part, entity, way) = (self.rng.usize(..PARTS), self.handle(), self.rng.u8(..5));
        let (value, ledger, world) = (value(&mut self.rng, part), self.ledger, &mut self.world);
        let is_chosen = |other: Entity| match way {
            0 | 1 => other == entity,
            2 => other.id().is_multiple_of(3),
            _ => true,
        };
        with_part!(part, T => {
            let set = |old: &mut T| *old = T::new(value, ledger);
            match way {
                0 => world.get_mut::<T>(entity).into_iter().for_each(set),
                1 => world.query_mut::<AnyArchetype, &mut T>().get_mut(entity).into_iter().for_each(set),
                2 => {
                    for (other, mut old) in world.query_mut::<AnyArchetype, (Entity, Mut<T>)>() {
                        if is_chosen(other) {
                            set(&mut old);
                        }
                    }
                }
                3 => world.query_mut::<AnyArchetype, &mut T>().par_for_each(set),
                _ => world.query_mut::<AnyArchetype, Option<&mut T>>().into_iter().flatten().for_each(set),
            }
        });
        for row in self.expected.rows_mut() {
            if row.values[part].is_some() && is_chosen(row.entity) {
                row.write(part, value);
            }
        }
    }

    fn tick(&mut self, thinning: bool) {
        for script in 0..4 {
            let lines = (0..self.rng.usize(..scaled(25, 8))).map(|_| Line {
                operation: self.operation(thinning),
                at_latest_spawn: self.rng.u8(..4) == 0,
                spawned: Vec::new(),
            });
            *self.world.resources_mut().scripts()[script] = lines.collect();
        }
        let report = self.world.tick().unwrap();

        let lines = self.world.resources_mut().scripts().into_iter().flatten();
        let results = lines.map(|line| self.expected.apply(&line.operation, &line.spawned));
        let refusals: Vec<Refusal> = results.filter_map(Result::err).collect();
        let skipped = report
            .skipped()
            .iter()
            .map(|skipped| skipped.reason().into());
        assert_eq!(skipped.collect::<Vec<Refusal>>(), refusals);

        for row in self
            .expected
            .rows_mut()
            .filter(|row| row.kind != Kind::Stranger)
        {
            let step = if row.values[Odd::INDEX].is_some() {
                1
            } else {
                2
            };
            row.write(
                Plain::INDEX,
                row.values[Plain::INDEX].unwrap().wrapping_add(step),
            );
        }
        let seen = self.world.resources();
        assert_eq!(seen.text.0, self.expected.take_changes(Text::INDEX));
        assert_eq!(seen.rare.0, self.expected.take_changes(Rare::INDEX));
    }

    fn compare(&mut self) {
        let sample: Vec<Entity> = (0..scaled(30, 5)).map(|_| self.handle()).collect();
        let rows: BTreeMap<_, _> = self.expected.rows().map(|row| (row.entity, *row)).collect();
        for &entity in &sample {
            let kind = rows.get(&entity).map(|row| row.kind);
            assert_eq!(self.world.contains(entity), kind.is_some());
            // A query of one table finds rows by a shorter path.
            let lights = self.world.query::<dyn Light, ()>();
            assert_eq!(lights.contains(entity), kind == Some(Kind::Light));
            let heavy = self.world.downcast::<dyn Heavy>(entity);
            assert_eq!(
                heavy.is_some(),
                matches!(kind, Some(Kind::Heavy | Kind::Giant))
            );
            if let Some(view) = heavy.and_then(|heavy| self.world.view(heavy)) {
                let values = rows[&entity].values;
                assert_eq!(Some(view.counted().value()), values[Counted::INDEX]);
                assert_eq!(view.aligned().map(Part::value), values[Aligned::INDEX]);
            }
        }
        for part in 0..PARTS {
            with_part!(part, T => self.compare_part::<T>(&sample, &rows));
        }
        let count = |part: usize| {
            rows.values()
                .filter(|row| row.values[part].is_some())
                .count()
        };
        assert_eq!(
            self.ledger.alive(),
            count(Counted::INDEX) + count(Rare::INDEX)
        );
        assert_eq!(TAGS_ALIVE.load(Relaxed), count(Tag::INDEX) as isize);
    }

    /// Reads one component by every path that there is to it.
    fn compare_part<T: Part>(&mut self, sample: &[Entity], rows: &BTreeMap<Entity, Row>) {
        let all = self
            .expected
            .rows()
            .map(|row| (row.entity, row.values[T::INDEX]));
        let all: Vec<_> = all.collect();
        let (having, lacking): (Vec<_>, Vec<_>) =
            all.iter().copied().partition(|row| row.1.is_some());

        let query = self.world.query::<AnyArchetype, (Entity, Option<&T>)>();
        let found = query
            .iter()
            .map(|(entity, part)| (entity, part.map(T::value)));
        assert_eq!(found.collect::<Vec<_>>(), all);

        let query = self
            .world
            .query_filtered::<AnyArchetype, Entity, Without<T>>();
        assert!(query.iter().eq(lacking.iter().map(|row| row.0)));

        let mut query = self.world.query::<AnyArchetype, (Entity, &T)>();
        let (mut folded, mut visited) = (Vec::new(), Vec::new());
        query
            .iter()
            .for_each(|(entity, part)| folded.push((entity, Some(part.value()))));
        query.for_each(|(entity, part)| visited.push((entity, Some(part.value()))));
        assert_eq!(
            (&folded, &visited, query.count()),
            (&having, &having, having.len())
        );

        let mut rest = query.iter();
        for left in (0..=having.len()).rev() {
            let (least, most) = rest.size_hint();
            assert!(least <= left && most.is_none_or(|most| left <= most));
            assert_eq!(rest.next().is_some(), left > 0);
        }

        for &entity in sample {
            let expected = rows.get(&entity).and_then(|row| row.values[T::INDEX]);
            assert_eq!(self.world.get::<T>(entity).map(T::value), expected);
            assert_eq!(query.get(entity).map(|(_, part)| part.value()), expected);
        }
    }
}
