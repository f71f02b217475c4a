//! Saving and loading a large component take about the stack that reading one into a `Vec` does.
//!
//! An overflow ends its process, so each try runs in a child. The baseline is found in the same way.

use std::hint::black_box;
use std::thread;

use ecs_runtime::history::History;
use ecs_runtime::prelude::*;
use serde::de::value::{Error, MapDeserializer};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::support::{bytes_of, child, child_folder, scratch};

const SIZE: usize = 1 << 20;

/// Stored as its last byte, which keeps the test quick.
struct Cells([u8; SIZE]);

impl Default for Cells {
    fn default() -> Self {
        Self([7; SIZE])
    }
}

impl Serialize for Cells {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_u8(self.0[SIZE - 1])
    }
}

impl<'de> Deserialize<'de> for Cells {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(Self([u8::deserialize(deserializer)?; SIZE]))
    }
}

#[derive(Component, Serialize, Deserialize, Default)]
struct Named {
    cells: Cells,
}

#[derive(Component, Serialize, Deserialize, Default)]
#[component(sparse)]
struct Newtype(Cells);

#[derive(Component, Serialize, Deserialize, Default)]
#[history(opaque)]
struct Opaque(Cells);

#[derive(Component, Default)]
#[history(transient)]
struct Transient(#[expect(dead_code)] Cells);

/// Checks the component as a required and an optional one. `$baseline` pushes one on a `Vec`.
macro_rules! case {
    ($name:ident, $type:ty, $baseline:expr) => {
        #[test]
        fn $name() {
            #[archetype]
            trait Land {
                fn chunk(&self) -> &$type;
            }
            #[archetype]
            trait Sea {
                fn chunk(&self) -> Option<&$type>;
            }
            #[manifest(archetypes(Land, Sea))]
            struct Map;

            let prepare = || {
                let mut world = World::new(Map);
                world.spawner::<dyn Land>().spawn(<$type>::default());
                world.spawner::<dyn Sea>().spawn(());
                let sea = world.spawner::<dyn Sea>().spawn(<$type>::default());
                move || {
                    let loaded = World::<Map>::load_from(&bytes_of(&world)[..]).unwrap();
                    let mut history = History::in_memory().unwrap();
                    history.record(&loaded).unwrap();
                    let (fork, _) = history.fork(0).unwrap();
                    assert_eq!(fork.query::<AnyArchetype, &$type>().count(), 2);
                    assert!(history.life::<$type>(sea, ..).unwrap()[0].value.is_some());
                }
            };
            let baseline = || {
                let mut values = black_box(Vec::<$type>::new());
                values.push($baseline);
                black_box(&values);
            };
            compare(concat!("stack::", stringify!($name)), baseline, prepare);
        }
    };
}

case!(a_struct, Named, {
    Named::deserialize(MapDeserializer::<_, Error>::new(
        [("cells", 7_u8)].into_iter(),
    ))
    .unwrap()
});
case!(a_newtype, Newtype, ciborium::from_reader(&[7][..]).unwrap());
case!(
    an_opaque_one,
    Opaque,
    ciborium::from_reader(&[7][..]).unwrap()
);
case!(a_transient_one, Transient, Transient::default());

/// Runs the job on a stack with room for this many components, and for the small frames.
fn with_room_for<T: Send>(copies: usize, job: impl FnOnce() -> T + Send) -> T {
    let builder = thread::Builder::new().stack_size(copies * SIZE + SIZE / 2);
    thread::scope(|scope| builder.spawn_scoped(scope, job).unwrap().join().unwrap())
}

fn compare<Job: FnOnce() + Send>(test: &str, baseline: fn(), prepare: fn() -> Job) {
    const AMPLE: usize = 64;
    if child_folder().is_some() {
        let copies = std::env::var("STACK_COPIES").unwrap().parse().unwrap();
        return match &*std::env::var("STACK_JOB").unwrap() {
            "baseline" => with_room_for(copies, baseline),
            _ => with_room_for(copies, with_room_for(AMPLE, prepare)),
        };
    }
    let folder = scratch();
    let copies_for = |job: &str| {
        let overflows = |copies: &usize| {
            let limits = if cfg!(unix) { "ulimit -c 0" } else { "" };
            let mut child = child(test, folder.path(), limits);
            child
                .env("STACK_JOB", job)
                .env("STACK_COPIES", copies.to_string());
            !child.output().unwrap().status.success()
        };
        Vec::from_iter(0..AMPLE).partition_point(overflows)
    };
    let (baseline, ours) = (copies_for("baseline"), copies_for("ours"));
    assert!((1..AMPLE / 2).contains(&baseline), "{baseline} copies");
    println!("{test}: {ours} copies, and {baseline} for a `Vec`");
    assert!(
        ours <= baseline + 1,
        "{ours} copies, and {baseline} for a `Vec`"
    );
}
