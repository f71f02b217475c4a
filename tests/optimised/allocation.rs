//! A steady tick allocates nothing, and nor does a snapshot or a restore.
#![allow(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

use ecs_runtime::prelude::*;
use ecs_runtime::save::{Kept, Rewindable};
use serde::{Deserialize, Serialize};

thread_local! {
    /// For each thread, so that tests running beside this one do not count.
    static ALLOCATIONS: Cell<usize> = const { Cell::new(0) };
}

struct Counting;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

// SAFETY: every call goes to the system's allocator unchanged. The provided `realloc` and
// `alloc_zeroed` call `alloc`, so they are counted too.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        // SAFETY: the caller's promises are passed on.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: the caller's promises are passed on.
        unsafe { System.dealloc(block, layout) }
    }
}

fn allocations_of(work: impl FnOnce()) -> usize {
    let before = ALLOCATIONS.get();
    work();
    ALLOCATIONS.get() - before
}

/// Rolls back as a game would, with one snapshot that is taken again and again.
fn assert_rewinds_without_allocating<M: Rewindable>(world: &mut World<M>) {
    let mut snapshot = world.snapshot().unwrap();
    let mut roll_back = |times| {
        for _ in 0..times {
            world.tick().unwrap();
            world.snapshot_into(&mut snapshot).unwrap();
            (0..3).for_each(|_| drop(world.tick().unwrap()));
            world.restore(&snapshot).unwrap();
        }
    };
    assert!(allocations_of(|| roll_back(50)) > 0);
    assert_eq!(allocations_of(|| roll_back(200)), 0);
    assert_eq!(world.ticks(), 250);
}

#[derive(Component, Clone)]
#[component(tracked)]
struct Age(u32);

#[derive(Component, Clone)]
struct Height(f32);

#[derive(Component, Clone)]
struct Lit;

#[derive(Component, Clone)]
#[component(sparse)]
struct Trail([f32; 16]);

#[archetype]
trait Spark {
    fn age(&self) -> &Age;
    fn height(&self) -> &Height;
    fn lit(&self) -> Option<&Lit>;
    fn trail(&self) -> Option<&Trail>;
}

#[archetype]
trait Ash {
    fn height(&self) -> &Height;
}

#[derive(Message, Clone)]
struct Burnt;

/// How much of each kind of work was done, to show that the ticks were not idle.
#[derive(Resource, Clone, Default)]
struct Tally {
    changed: usize,
    removed: usize,
    messages: usize,
    trails: usize,
}

#[system]
fn emit(mut sparks: Spawner<dyn Spark>) {
    for _ in 0..10 {
        sparks.spawn((Age(0), Height(0.0)));
    }
}

#[each(dyn Spark, partitioned)]
fn age(age: &mut Age) {
    age.0 += 1;
}

#[each_block(dyn Spark, filter = With<Lit>)]
fn rise(heights: &mut [Height]) {
    heights.iter_mut().for_each(|height| height.0 += 1.0);
}

#[each(dyn Spark)]
fn burn(
    spark: Entity<dyn Spark>,
    age: &Age,
    mut commands: Commands,
    mut ashes: Spawner<dyn Ash>,
    mut burnt: MessageWriter<Burnt>,
) {
    match age.0 {
        2 => commands.insert(spark, Lit),
        3 => commands.insert(spark, Trail([1.0; 16])),
        5 => commands.remove::<Lit>(spark),
        8 => {
            ashes.convert(spark, ());
            burnt.write(Burnt);
        }
        _ => {}
    }
}

#[each(dyn Ash)]
fn settle(ash: Entity<dyn Ash>, mut commands: Commands) {
    commands.despawn(ash);
}

#[derive(Default)]
struct Census;

#[system]
impl Census {
    #[phase]
    fn look(
        &mut self,
        sparks: Query<dyn Spark, Option<&Trail>, Changed<Age>>,
        mut seen: Shared<(usize, usize)>,
    ) {
        let trails = sparks.iter().flatten().filter(|trail| trail.0[0] > 0.0);
        *seen = (sparks.count(), trails.count());
    }

    #[phase]
    fn note(
        &mut self,
        seen: Shared<(usize, usize)>,
        mut removed: Removed<Age>,
        mut burnt: MessageReader<Burnt>,
        mut tally: ResMut<Tally>,
    ) {
        *tally = Tally {
            changed: seen.0,
            trails: seen.1,
            removed: removed.read().count(),
            messages: burnt.read().count(),
        };
    }
}

#[manifest(
    archetypes(Spark, Ash),
    systems(emit, age, burn, parallel(rise, settle), Census)
)]
struct Fire {
    tally: Tally,
}

#[test]
fn a_steady_tick_allocates_nothing() {
    let mut world = World::new(Fire {
        tally: Tally::default(),
    });
    let mut tick = |times| {
        for _ in 0..times {
            assert!(world.tick().unwrap().skipped().is_empty());
        }
    };
    assert!(
        allocations_of(|| tick(50)) > 0,
        "the counter must see the tables grow"
    );
    assert_eq!(allocations_of(|| tick(500)), 0);

    let tally = &world.resources().tally;
    assert_eq!(
        [tally.changed, tally.trails, tally.removed, tally.messages],
        [70, 50, 10, 10]
    );
}

#[test]
fn warm_snapshots_and_restores_allocate_nothing() {
    #[derive(Default, Serialize, Deserialize)]
    struct Stock {
        logs: u32,
        last: Option<(u8, f32)>,
    }

    /// It runs before `burn`, so each snapshot has messages and removals that it has yet to read.
    #[system]
    fn stoke(mut stock: Kept<Stock>, mut burnt: MessageReader<Burnt>, mut gone: Removed<Age>) {
        stock.logs += (burnt.read().count() + gone.read().count()) as u32;
        stock.last = Some((1, 2.0));
    }

    #[manifest(
        archetypes(Spark, Ash),
        systems(stoke, emit, age, burn, settle, Census)
    )]
    struct Stove(Tally);

    let mut world = World::new(Stove(Tally::default()));
    assert_rewinds_without_allocating(&mut world);
    assert_eq!(world.resources().0.messages, 10);
}

#[test]
fn pairs_and_despawn_all_allocate_nothing() {
    #[system]
    fn jostle(mut sparks: Query<dyn Spark, &mut Age, Changed<Age>>, mut tally: ResMut<Tally>) {
        sparks.for_each_pair(|first, second| {
            first.0 += second.0;
            tally.changed += 1;
        });
    }

    #[system]
    fn douse(mut commands: Commands) {
        commands.despawn_all::<dyn Spark>();
    }

    #[manifest(archetypes(Spark), systems(emit, jostle, douse))]
    struct Flash(Tally);

    let mut world = World::new(Flash(Tally::default()));
    let mut tick = |times| (0..times).for_each(|_| _ = world.tick().unwrap());
    assert!(allocations_of(|| tick(2)) > 0);
    assert_eq!(allocations_of(|| tick(98)), 0);
    assert_eq!(world.resources().0.changed, 100 * 45);
}

mod with_states_keys_and_relations {
    use ecs_runtime::{Entered, Left, Lookup};

    use super::*;

    #[derive(Component, Clone, PartialEq, Eq, Hash)]
    #[component(indexed)]
    struct Wave(u32);

    #[derive(Component, Clone)]
    #[component(relation(acyclic))]
    struct ShedBy(Entity<dyn Rocket>);

    #[derive(Component, Clone)]
    #[component(relation)]
    struct Chases(Entity<dyn Rocket>);

    #[archetype]
    trait Rocket {
        fn wave(&self) -> &Wave;
        fn chases(&self) -> Option<&Chases>;
        #[one_of(stage)]
        fn lit(&self) -> Option<&Lit>;
        #[one_of(stage)]
        fn trail(&self) -> Option<&Trail>;
    }

    #[archetype]
    trait Cinder {
        fn shed_by(&self) -> &ShedBy;
    }

    /// How many cinders came and went in the latest tick.
    #[derive(Resource, Clone)]
    struct Turnover([usize; 2]);

    /// Each tick brings a new key, and ends an old one.
    #[system]
    fn launch(
        mut wave: Kept<u32>,
        waves: Lookup<dyn Rocket, Wave>,
        mut rockets: Spawner<dyn Rocket>,
        mut cinders: Spawner<dyn Cinder>,
        mut commands: Commands,
    ) {
        *wave += 1;
        for old in waves.of(&Wave(wave.wrapping_sub(2))) {
            commands.despawn(old);
        }
        rockets.spawn_batch((0..10).map(|_| (Wave(*wave), Lit)));
        for rocket in waves.of(&Wave(*wave - 1)).take(5) {
            commands.insert(rocket, Trail([0.0; 16]));
            cinders.spawn(ShedBy(rocket));
            rockets.spawn((Wave(*wave + 1), Lit, Chases(rocket)));
        }
    }

    #[system]
    fn count(
        mut came: Entered<dyn Cinder>,
        mut went: Left<dyn Cinder>,
        mut seen: ResMut<Turnover>,
    ) {
        seen.0 = [came.read().count(), went.read().count()];
    }

    #[manifest(archetypes(Rocket, Cinder), systems(launch, count))]
    struct Show(Turnover);

    #[test]
    fn a_steady_tick_allocates_nothing() {
        let mut world = World::new(Show(Turnover([0; 2])));
        let mut tick = |times| {
            for _ in 0..times {
                assert!(world.tick().unwrap().skipped().is_empty());
            }
        };
        assert!(allocations_of(|| tick(50)) > 0);
        assert_eq!(allocations_of(|| tick(500)), 0);
        assert_eq!(world.resources().0.0, [5, 5]);
    }

    #[test]
    fn warm_snapshots_and_restores_allocate_nothing() {
        let mut world = World::new(Show(Turnover([0; 2])));
        assert_rewinds_without_allocating(&mut world);
        assert_eq!(world.resources().0.0, [5, 5]);
    }
}

/// Generic systems, conditions, bundles and grouped parameters.
mod plugged {
    use ecs_runtime::{Bundle, SystemParam};

    use super::*;

    #[derive(Bundle)]
    struct Ember(Age, Height, Option<Trail>);

    #[derive(SystemParam)]
    struct Hearth<'w> {
        sparks: Spawner<'w, dyn Spark>,
        rest: (Kept<'w, u32>, MessageWriter<'w, Burnt>),
    }

    /// Holds `N - 1` times out of `N`.
    #[system]
    fn mostly<const N: u32>(mut asked: Kept<u32>) -> bool {
        *asked = (*asked + 1) % N;
        *asked != 0
    }

    #[system]
    fn kindle<const COUNT: usize>(mut hearth: Hearth) {
        *hearth.rest.0 ^= 1;
        let ember = || Ember(Age(0), Height(0.0), Some(Trail([0.0; 16])));
        hearth.sparks.spawn_batch((0..COUNT).map(|_| ember()));
        hearth.rest.1.write(Burnt);
    }

    #[derive(SystemParam)]
    struct Sweeper<'w>(Commands<'w>, MessageReader<'w, Burnt>, ResMut<'w, Tally>);

    #[each(dyn Spark)]
    fn sweep((spark, mut sweeper): (Entity<dyn Spark>, Sweeper)) {
        sweeper.0.despawn(spark);
        sweeper.2.removed += 1;
        sweeper.2.messages += sweeper.1.read().count();
    }

    #[schedule(repeat(mostly::<3>, kindle::<4>), rise, when(mostly::<2>, sweep))]
    struct Cycle;

    #[manifest(archetypes(Spark), systems(without(Cycle, rise)))]
    struct Stove(Tally);

    #[test]
    fn a_steady_tick_allocates_nothing() {
        let mut world = World::new(Stove(Tally::default()));
        let mut tick = |times| (0..times).for_each(|_| drop(world.tick().unwrap()));
        assert!(allocations_of(|| tick(51)) > 0);
        assert_eq!(allocations_of(|| tick(500)), 0);
        let tally = &world.resources().0;
        assert_eq!((tally.messages, tally.removed), (551 * 2, 551 * 8));
    }

    #[test]
    fn warm_snapshots_and_restores_allocate_nothing() {
        assert_rewinds_without_allocating(&mut World::new(Stove(Tally::default())));
    }
}
