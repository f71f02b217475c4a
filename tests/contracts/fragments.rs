//! Fragments of a `macro_rules!` that the hygiene matrix's example has no place for.

use std::any::Any;

use ecs_runtime::prelude::*;
use ui_tests::{Hull, Position, Score};

#[derive(Resource, Default)]
struct Log(Vec<usize>);

#[derive(Component)]
struct Cargo<const N: usize>;

/// Each use of `$sum` is wrong if the fragment comes apart.
macro_rules! doubling {
    ($sum:expr, $object:ty) => {
        #[archetype]
        trait Barge {
            #[cfg(test)]
            fn cargo(&self) -> Option<&Cargo<{ $sum * 2 }>>;

            fn doubled(&self) -> usize {
                $sum * 2
            }

            fn is_byte(&self, value: &$object) -> bool {
                value.is::<u8>()
            }
        }

        #[system]
        fn in_function(#[cfg(test)] mut log: ResMut<Log>, array: Local<[u8; $sum * 2]>) {
            let doubled = $sum * 2;
            log.0.extend([doubled, array.len()]);
        }

        #[derive(Default)]
        struct InPhase;

        #[system]
        impl InPhase {
            const DOUBLED: usize = $sum * 2;
            const IN_BLOCK: usize = { 0 + $sum * 2 };

            #[cfg(test)]
            #[phase]
            fn run(&mut self, mut log: ResMut<Log>) {
                log.0.extend([$sum * 2, Self::DOUBLED, Self::IN_BLOCK]);
            }
        }
    };
}
doubling!(1 + 2, dyn Any + Send);

#[manifest(archetypes(Barge), systems(in_function, InPhase))]
struct Canal(Log);

#[test]
fn a_fragment_stays_in_one_piece() {
    let mut world = World::new(Canal(Log::default()));
    let barge = world.spawner::<dyn Barge>().spawn(Cargo::<6>);
    world.tick().unwrap();
    assert_eq!(world.resources().0.0, [6; 5]);
    let barge = world.view(barge).unwrap();
    assert!(barge.doubled() == 6 && barge.is_byte(&1u8) && barge.cargo().is_some());
}

macro_rules! conditional {
    ($holds:meta, $fails:meta, $condition:meta, $life:lifetime, $runtime:path) => {
        #[archetype(crate = $runtime)]
        trait Probe {
            #[$holds]
            fn hull(&self) -> &Hull;
            #[$fails]
            fn position(&self) -> &Position;
            #[$fails]
            const ABSENT: u8;
        }

        #[each(dyn Probe)]
        fn wear<$life>(#[$fails] absent: Absent, #[cfg($condition)] hull: &$life mut Hull) {
            hull.0 -= 1;
        }

        #[derive(Default)]
        struct Count;

        #[system]
        impl Count {
            #[phase]
            fn present(&mut self, mut score: ResMut<Score>) {
                #![$holds]
                score.0 += 1;
            }

            #[phase]
            fn absent(&mut self, absent: Absent) {
                #![$fails]
            }
        }

        #[manifest(archetypes(#[$holds] Probe), systems(#[$fails] absent, #[$holds] wear, Count))]
        struct Lab(#[$fails] Absent, #[$holds] Log, Score);
    };
}
conditional!(cfg(test), cfg(not(test)), test, 'w, ::ecs_runtime);

#[test]
fn a_forwarded_condition_is_resolved() {
    let mut world = World::new(Lab(Log(vec![7]), Score(0)));
    let probe = world.spawner::<dyn Probe>().spawn(Hull(5));
    world.tick().unwrap();
    assert_eq!(world.view(probe).unwrap().hull().0, 4);
    assert!(world.insert(probe.erase(), Position(0.0)).is_err());
    let Lab(log, score) = world.resources();
    assert_eq!((&log.0[..], score.0), (&[7][..], 1));
}
