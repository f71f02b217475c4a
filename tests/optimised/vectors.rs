//! The main loops vectorise. Counting the instructions that they execute shows it, with no clock.
#![allow(unsafe_code)]

use std::arch::asm;
use std::cell::Cell;
use std::hint::black_box;

use ecs_runtime::InstructionSet;
use ecs_runtime::prelude::*;

const ROWS: usize = 4096;

thread_local! {
    static EXECUTED: Cell<usize> = const { Cell::new(0) };
}

/// While the CPU's trap flag is set, it raises a signal after each instruction.
fn instructions_of(job: impl FnOnce()) -> usize {
    extern "C" fn count(_: libc::c_int) {
        EXECUTED.set(EXECUTED.get() + 1);
    }
    EXECUTED.set(0);
    // SAFETY: the handler touches only a counter that needs no setting up. The flag has no other
    // effect, and each `asm!` leaves the stack as it was.
    unsafe {
        libc::signal(libc::SIGTRAP, count as *const () as libc::sighandler_t);
        asm!("pushfq", "bts qword ptr [rsp], 8", "popfq");
        job();
        asm!("pushfq", "btr qword ptr [rsp], 8", "popfq");
    }
    EXECUTED.get()
}

#[derive(Component, Clone, Copy)]
struct Place(f32);
#[derive(Component, Clone, Copy)]
struct Speed(f32);
#[derive(Component, Clone, Copy)]
struct Boost(f32);
#[derive(Component, Clone, Copy)]
struct Drag(f32);
#[derive(Component, Clone, Copy)]
struct Wind(f32);
#[derive(Component, Clone, Copy)]
#[component(tracked)]
struct Heat(f32);
#[derive(Component, Clone, Copy)]
struct Health(i32, i32);
#[derive(Component, Clone, Copy)]
struct Blow(i32);

#[derive(Resource)]
struct Delta(f32);
#[derive(Resource)]
struct Total(u32);

#[archetype]
trait Body {
    fn place(&self) -> &Place;
    fn speed(&self) -> &Speed;
    fn heat(&self) -> &Heat;
    fn health(&self) -> &Health;
    fn blow(&self) -> &Blow;
    /// The first half of the rows have it.
    fn boost(&self) -> Option<&Boost>;
    /// No row has it.
    fn drag(&self) -> Option<&Drag>;
}

#[archetype]
trait Leaf {
    fn place(&self) -> &Place;
    /// Every second entity has it.
    #[packed]
    fn wind(&self) -> Option<&Wind>;
}

#[each(dyn Body)]
fn dense(place: &mut Place, speed: &Speed, delta: Res<Delta>) {
    place.0 += speed.0 * delta.0;
}

#[each(dyn Body, partitioned)]
fn partitioned(place: &mut Place, speed: &Speed, delta: Res<Delta>) {
    place.0 += speed.0 * delta.0;
}

#[each_block(dyn Body)]
fn blocks(places: &mut [Place], speeds: &[Speed], delta: Res<Delta>) {
    for (place, speed) in places.iter_mut().zip(speeds) {
        place.0 += speed.0 * delta.0;
    }
}

#[system]
fn closure(mut rows: Query<dyn Body, (&mut Place, &Speed)>, delta: Res<Delta>) {
    rows.for_each(|(place, speed)| place.0 += speed.0 * delta.0);
}

#[each(dyn Body)]
fn branches(place: &mut Place, speed: &Speed) {
    place.0 += speed.0;
    if place.0 > 100.0 {
        place.0 -= 100.0;
    }
}

#[each(dyn Body)]
fn conditional_read(health: &mut Health, blow: &Blow) {
    if health.0 > 0 && blow.0 > health.1 {
        health.0 -= blow.0;
    }
}

#[each(dyn Body)]
fn by_mut(mut place: Mut<Place>, speed: &Speed, delta: Res<Delta>) {
    place.0 += speed.0 * delta.0;
}

#[each(dyn Body)]
fn tracked(mut heat: Mut<Heat>, speed: &Speed, delta: Res<Delta>) {
    heat.0 += speed.0 * delta.0;
}

#[each(dyn Body)]
fn options(place: &mut Place, boost: Option<&Boost>, delta: Res<Delta>) {
    place.0 += boost.map_or(1.0, |boost| boost.0) * delta.0 + 1.0;
}

#[each(dyn Body)]
fn empty_option(place: &mut Place, speed: &Speed, drag: Option<&Drag>) {
    place.0 += speed.0 * drag.map_or(3.0, |drag| drag.0);
}

#[each(dyn Body)]
fn viewed(body: View<dyn Body>, mut total: ResMut<Total>) {
    total.0 = (total.0).wrapping_add((body.place().0 * body.speed().0).to_bits());
}

/// There are twice as many leaves as `ROWS`.
#[each(dyn Leaf)]
fn packed(place: &mut Place, wind: &Wind, delta: Res<Delta>) {
    place.0 += wind.0 * delta.0;
}

#[each(dyn Body)]
fn scalar(place: &mut Place, speed: &Speed) {
    place.0 += black_box(speed.0);
}

macro_rules! systems {
    ($($schedule:ident $system:ident $most:literal),*) => {
        $(
            #[schedule($system)]
            struct $schedule;
        )*

        #[manifest(archetypes(Body, Leaf), schedules($($schedule),*))]
        struct Loops {
            delta: Delta,
            total: Total,
        }

        /// The systems that take more instructions for a row than they may.
        fn too_long(world: &mut World<Loops>) -> Vec<(&'static str, f64)> {
            let costs = [$({
                let executed = instructions_of(|| drop(world.run::<$schedule>().unwrap()));
                (stringify!($system), executed as f64 / ROWS as f64, $most)
            }),*];
            let over = costs.into_iter().filter(|(_, cost, most)| cost > most);
            over.map(|(name, cost, _)| (name, cost)).collect()
        }
    };
}
// Each limit is below what the body alone takes without vectors.
systems!(
    Dense dense 2.0, Partitioned partitioned 2.0, Blocks blocks 2.0, Closure closure 2.0,
    Branches branches 2.0, ConditionalRead conditional_read 4.5, ByMut by_mut 2.0,
    Tracked tracked 6.0, Options options 2.0, EmptyOption empty_option 2.0, Viewed viewed 2.0,
    Packed packed 2.0, Scalar scalar 2.0
);

#[test]
#[cfg_attr(debug_assertions, ignore = "it needs --release")]
fn the_main_loops_take_fewer_instructions_than_a_scalar_one_can() {
    for set in [InstructionSet::Avx2, InstructionSet::Avx512] {
        let mut world = World::new(Loops {
            delta: Delta(0.5),
            total: Total(0),
        });
        world.set_threads(1);
        world.set_instruction_set(set);
        if world.instruction_set() != set {
            eprintln!("This CPU has no {set:?}");
            continue;
        }
        let body = |row| {
            let boost = (row < ROWS / 2).then_some(Boost(2.0));
            (
                Place(0.0),
                Speed(1.0),
                Heat(0.0),
                Health(99, 1),
                Blow(2),
                boost,
            )
        };
        let leaf = |row| (Place(0.0), (row % 2 == 0).then_some(Wind(1.0)));
        world.spawner::<dyn Body>().spawn_batch((0..ROWS).map(body));
        world
            .spawner::<dyn Leaf>()
            .spawn_batch((0..2 * ROWS).map(leaf));

        let costs = too_long(&mut world);
        // That `scalar` is among them shows that the instructions are counted.
        assert!(
            matches!(costs[..], [("scalar", _)]),
            "on {set:?}, these are scalar: {costs:.2?}"
        );
    }
}
