//! A large component takes no more stack on its way into a world than on its way into a `Vec`.
//!
//! A debug build copies a value for each function that it passes through. A stack overflow ends
//! the process, so each attempt runs in a child process: this test program again.

use std::hint::black_box;
use std::process::{Command, Stdio};
use std::{env, thread};

use ecs_runtime::prelude::*;

const SIZE: usize = 1 << 20;
/// Room for all that is not a copy of the value.
const SLACK: usize = SIZE / 2;

#[derive(Component)]
struct Chunk([u8; SIZE]);

#[derive(Component)]
#[component(sparse, tracked)]
struct Overlay([u8; SIZE]);

#[derive(Component)]
struct Depth(u8);

#[archetype]
trait Land {
    fn depth(&self) -> &Depth;
    fn chunk(&self) -> &Chunk;
    fn overlay(&self) -> Option<&Overlay>;
}

#[archetype]
trait Sea {
    fn depth(&self) -> &Depth;
}

#[archetype]
trait Flat {
    fn chunk(&self) -> &Chunk;
}

#[derive(ecs_runtime::Bundle)]
struct Plot(Depth, Chunk);

#[system]
fn spawn_plot(mut land: Spawner<dyn Land>) {
    land.spawn(Plot(Depth(0), Chunk([1; SIZE])));
}

#[system]
fn spawn(mut land: Spawner<dyn Land>) {
    land.spawn((Depth(0), Chunk([1; SIZE])));
}

#[system]
fn spawn_batch(mut land: Spawner<dyn Land>) {
    land.spawn_batch((0..2).map(|n| (Depth(n), Chunk([n; SIZE]))));
}

#[each(dyn Sea)]
fn convert(sea: Entity<dyn Sea>, mut land: Spawner<dyn Land>) {
    land.convert(sea, Chunk([1; SIZE]));
}

#[each(dyn Land)]
fn insert(land: Entity<dyn Land>, mut commands: Commands) {
    commands.insert(land, Overlay([1; SIZE]));
}

#[each(dyn Land)]
fn remove(land: Entity<dyn Land>, mut commands: Commands) {
    commands.remove::<Overlay>(land);
    commands.despawn(land);
}

#[each(dyn Land)]
fn borrow(chunk: &mut Chunk, overlay: Option<&mut Overlay>, depth: &Depth) {
    chunk.0[0] += overlay.map_or(depth.0, |overlay| overlay.0[0]);
}

#[each(dyn Land, partitioned)]
fn borrow_in_partitions(chunk: &mut Chunk, mut overlay: Mut<Overlay>) {
    overlay.0[0] += chunk.0[0];
}

#[each_block(dyn Land)]
fn borrow_blocks(chunks: &mut [Chunk]) {
    chunks[0].0[0] += 1;
}

#[system]
fn borrow_by_query(mut chunks: Query<dyn Land, &mut Chunk>) {
    chunks.for_each(|chunk| chunk.0[0] += 1);
    chunks.par_for_each(|chunk| chunk.0[0] += 1);
    chunks.iter_mut().for_each(|chunk| chunk.0[0] += 1);
}

macro_rules! schedules {
    ($($name:ident($($system:ident),*))*) => {
        $(#[schedule($($system),*)] struct $name;)*

        #[manifest(archetypes(Land, Sea, Flat), schedules($($name),*))]
        struct Map;
    };
}

schedules! {
    SpawnPlot(spawn_plot)
    Spawn(spawn) SpawnBatch(spawn_batch) Convert(convert) Insert(insert, insert) Remove(remove)
    Borrow(borrow, borrow_in_partitions, borrow_blocks, borrow_by_query)
}

/// `World::insert` and `World::remove` as one would write them for a `Vec`.
fn replace(chunks: &mut [Chunk], new: Chunk) -> Result<Option<Chunk>, ()> {
    Ok(Some(std::mem::replace(chunks.first_mut().ok_or(())?, new)))
}

fn pop(chunks: &mut Vec<Chunk>) -> Result<Option<Chunk>, ()> {
    chunks.first().ok_or(())?;
    Ok(chunks.pop())
}

/// What each attempt starts with. It is made on a stack of its own.
struct Start {
    world: World<Map>,
    land: Entity<dyn Land>,
    sea: Entity<dyn Sea>,
    chunks: Vec<Chunk>,
}

/// Three calls in one function, whose frame is as large as all that is inlined into it.
macro_rules! thrice {
    ($call:expr) => {
        _ = ($call, $call, $call)
    };
}

type Attempt = (&'static str, fn(&mut Start));

/// An attempt with a `Vec`, and those with a world that may take one more copy than it.
#[rustfmt::skip]
const COMPARISONS: &[(Attempt, &[Attempt])] = &[
    (("push", |_| black_box(Vec::new()).push((Depth(0), Chunk([1; SIZE])))), &[
        ("spawn", |start| _ = start.world.spawner::<dyn Land>().spawn((Depth(0), Chunk([1; SIZE])))),
        ("deferred spawn", |start| _ = start.world.run::<Spawn>().unwrap()),
    ]),
    (("push a struct", |_| black_box(Vec::new()).push(Plot(Depth(0), Chunk([1; SIZE])))), &[
        ("spawn a struct", |start| _ = start.world.spawner::<dyn Land>().spawn(Plot(Depth(0), Chunk([1; SIZE])))),
        ("convert with a struct", |start| _ = start.world.spawner::<dyn Land>().convert(start.sea, Plot(Depth(0), Chunk([1; SIZE]))).unwrap()),
        ("deferred struct", |start| _ = start.world.run::<SpawnPlot>().unwrap()),
    ]),
    (("push alone", |start| start.chunks.push(Chunk([1; SIZE]))), &[
        ("convert", |start| _ = start.world.spawner::<dyn Land>().convert(start.sea, Chunk([1; SIZE])).unwrap()),
        ("deferred convert", |start| _ = start.world.run::<Convert>().unwrap()),
        ("deferred insert", |start| _ = start.world.run::<Insert>().unwrap()),
    ]),
    (("push thrice", |start| thrice!(start.chunks.push(Chunk([1; SIZE])))), &[
        ("spawn thrice", |start| thrice!(start.world.spawner::<dyn Flat>().spawn(Chunk([1; SIZE])))),
    ]),
    (("extend", |_| black_box(Vec::new()).extend((0..2).map(|n| (Depth(n), Chunk([n; SIZE]))))), &[
        ("batch", |start| _ = start.world.spawner::<dyn Land>().spawn_batch((0..2).map(|n| (Depth(n), Chunk([n; SIZE]))))),
        ("deferred batch", |start| _ = start.world.run::<SpawnBatch>().unwrap()),
    ]),
    (("replace", |start| assert!(matches!(replace(&mut start.chunks, Chunk([1; SIZE])), Ok(Some(_))))), &[
        ("insert", |start| assert!(matches!(start.world.insert(start.land, Chunk([1; SIZE])), Ok(Some(_))))),
    ]),
    (("pop", |start| assert!(matches!(pop(&mut start.chunks), Ok(Some(_))))), &[
        ("remove", |start| assert!(matches!(start.world.remove::<Overlay>(start.land), Ok(Some(_))))),
    ]),
];

/// These never move the value.
#[rustfmt::skip]
const WITHOUT_A_COPY: &[Attempt] = &[
    ("borrow", |start| _ = start.world.run::<Borrow>().unwrap()),
    ("deferred remove and despawn", |start| _ = start.world.run::<Remove>().unwrap()),
    ("carry through convert", |start| _ = start.world.spawner::<dyn Land>().convert(start.land, ()).unwrap()),
    ("lose in convert", |start| _ = start.world.spawner::<dyn Sea>().convert(start.land, ()).unwrap()),
];

fn on_stack<R: Send>(bytes: usize, job: impl FnOnce() -> R + Send) -> R {
    thread::scope(|scope| {
        let thread = thread::Builder::new().stack_size(bytes);
        thread.spawn_scoped(scope, job).unwrap().join().unwrap()
    })
}

#[test]
#[ignore = "the other tests run this as their child"]
fn attempt() {
    let Ok(order) = env::var("STACK_ATTEMPT") else {
        return;
    };
    let (copies, name) = order.split_once(' ').unwrap();
    let compared = COMPARISONS
        .iter()
        .flat_map(|(with_vec, with_world)| with_world.iter().chain([with_vec]));
    let mut all = compared.chain(WITHOUT_A_COPY);
    let (_, attempt) = all.find(|attempt| attempt.0 == name).unwrap();
    // So large that the C library does not reuse it for the attempt.
    let mut start = on_stack(256 * SIZE, || {
        let mut world = World::new(Map);
        let components = (Depth(0), Chunk([1; SIZE]), Overlay([1; SIZE]));
        Start {
            land: world.spawner::<dyn Land>().spawn(components),
            sea: world.spawner::<dyn Sea>().spawn(Depth(1)),
            world,
            chunks: vec![Chunk([1; SIZE])],
        }
    });
    let bytes = copies.parse::<usize>().unwrap() * SIZE + SLACK;
    on_stack(bytes, || attempt(&mut start));
}

fn fits(name: &str, copies: usize) -> bool {
    let mut child = Command::new(env::current_exe().unwrap());
    child.args(["--ignored", "--exact", "stack::attempt"]);
    child.env("STACK_ATTEMPT", format!("{copies} {name}"));
    let status = child.stdout(Stdio::null()).stderr(Stdio::null()).status();
    status.unwrap().success()
}

fn copies_taken(name: &str) -> usize {
    let fewest = (0..40).find(|&copies| fits(name, copies));
    fewest.unwrap_or_else(|| panic!("`{name}` fails on any stack"))
}

#[test]
#[cfg_attr(
    ecs_runtime_sanitize,
    ignore = "this build inlines as a release build does, with no optimiser to remove the copies"
)]
fn a_value_that_moves_takes_at_most_one_more_copy_than_with_a_vec() {
    let mut excesses = Vec::new();
    for ((with_vec, _), with_world) in COMPARISONS {
        let usual = copies_taken(with_vec);
        for (name, _) in *with_world {
            if !fits(name, usual + 1) {
                let taken = copies_taken(name);
                excesses.push(format!("{name}: {taken}, and {with_vec}: {usual}"));
            }
        }
    }
    assert!(excesses.is_empty(), "{excesses:#?}");
}

#[test]
fn a_derived_bundle_takes_no_more_than_a_tuple() {
    assert!(fits("spawn a struct", copies_taken("spawn")));
    assert!(fits("deferred struct", copies_taken("deferred spawn")));
}

#[test]
fn a_value_that_stays_in_the_world_takes_no_stack() {
    let taken = WITHOUT_A_COPY
        .iter()
        .map(|(name, _)| (name, copies_taken(name)));
    let excesses: Vec<_> = taken.filter(|&(_, copies)| copies != 0).collect();
    assert!(excesses.is_empty(), "{excesses:?}");
}
