//! Worlds in the same state have the same save bytes and checksum, and others do not.

use ecs_runtime::history::History;
use ecs_runtime::prelude::*;
use ecs_runtime::save::{ErrorKind, Saved};
use fastrand::Rng;
use serde::{Deserialize, Serialize};

use crate::forge;
use crate::support::{assert_fails, bytes_of};

#[derive(Component, Clone, Serialize, Deserialize)]
#[component(tracked)]
struct Life(usize);

#[derive(Component, Clone, Serialize, Deserialize)]
#[component(tracked, sparse)]
struct Hot;

#[archetype]
trait Spark {
    fn life(&self) -> &Life;
    fn hot(&self) -> Option<&Hot>;
}

#[derive(Message, Clone, Serialize, Deserialize)]
struct Died(Entity);

/// The ids that the latest run of a watching system found.
#[derive(Resource, Clone, Default)]
#[history(transient)]
struct Found(Vec<u64>);

#[derive(Resource, Default)]
#[history(transient, keep)]
struct Socket;

#[system]
fn left(mut sparks: Spawner<dyn Spark>, all: Query<dyn Spark, Entity>) {
    sparks.spawn_batch((0..all.count() % 5).map(|n| Life(1 + n)));
}

#[system]
fn right(mut sparks: Spawner<dyn Spark>) {
    sparks.spawn((Life(3), Hot));
}

#[system]
fn watch(
    mut died: MessageReader<Died>,
    mut cooled: Removed<Hot>,
    heated: Query<dyn Spark, Entity, Added<Hot>>,
    mut found: ResMut<Found>,
) {
    let all = died.read().map(|died| died.0).chain(cooled.read());
    found.0 = all
        .chain(heated.iter().map(Entity::erase))
        .map(|spark| spark.id())
        .collect();
}

#[each(dyn Spark, filter = With<Hot>)]
fn age(
    me: Entity<dyn Spark>,
    life: &mut Life,
    mut commands: Commands,
    mut died: MessageWriter<Died>,
) {
    life.0 -= 1;
    if life.0 == 0 {
        commands.despawn(me);
        died.write(Died(me.erase()));
    } else if me.id().is_multiple_of(3) {
        commands.remove::<Hot>(me);
    }
}

#[system]
fn audit(
    sparks: Query<dyn Spark, Entity, Or<(Changed<Hot>, Changed<Life>)>>,
    mut found: ResMut<Found>,
) {
    found.0 = sparks.iter().map(|spark| spark.id()).collect();
}

#[system]
fn inspect(sparks: Query<dyn Spark, Entity, Changed<Life>>, mut found: ResMut<Found>) {
    found.0 = sparks.iter().map(|spark| spark.id()).collect();
}

#[system]
fn draw(_: Query<dyn Spark, &Life>) {}

#[schedule(audit)]
struct Audit;

#[schedule(inspect)]
struct Inspect;

#[schedule(draw)]
struct Draw;

#[manifest(
    archetypes(Spark),
    systems(watch, parallel(left, right), age),
    schedules(Audit, Inspect, Draw)
)]
#[derive(Default)]
struct Fire {
    found: Found,
    socket: Option<Socket>,
}

fn fire() -> World<Fire> {
    World::new(Fire::default())
}

fn reloaded<M: Saved>(world: &World<M>) -> World<M> {
    World::load_from(&bytes_of(world)[..]).unwrap()
}

#[track_caller]
fn assert_same(a: &World<Fire>, b: &World<Fire>) {
    assert!(bytes_of(a) == bytes_of(b));
    assert_eq!(a.checksum().unwrap(), b.checksum().unwrap());
}

#[track_caller]
fn assert_different(a: &World<Fire>, b: &World<Fire>) {
    assert!(bytes_of(a) != bytes_of(b));
    assert_ne!(a.checksum().unwrap(), b.checksum().unwrap());
}

/// Does something to the world, and returns all that can be seen of its stamps.
fn act(world: &mut World<Fire>, mut rng: Rng) -> [Vec<u64>; 3] {
    let sparks = Vec::from_iter(world.query::<dyn Spark, Entity<dyn Spark>>().iter());
    world.resources_mut().found.0.clear();
    match (rng.u8(..8), rng.choice(sparks)) {
        (0, Some(spark)) => world.get_mut::<Life>(spark).unwrap().0 += 1,
        (1, Some(spark)) => drop(world.insert(spark, Hot).unwrap()),
        (2, Some(spark)) => drop(world.remove::<Hot>(spark).unwrap()),
        (3, Some(spark)) => world.despawn(spark).unwrap(),
        (4, _) => drop(world.run::<Audit>().unwrap()),
        (5, _) => drop(world.run::<Inspect>().unwrap()),
        _ => drop(world.tick().unwrap()),
    }
    let added = world.query_filtered::<dyn Spark, Entity, Added<Life>>();
    let changed = world.query_filtered::<dyn Spark, Entity, Changed<Life>>();
    [
        world.resources().found.0.clone(),
        added.iter().map(|spark| spark.id()).collect(),
        changed.iter().map(|spark| spark.id()).collect(),
    ]
}

/// One world lives straight through. The other is loaded, rewound and drawn on the way.
#[test]
fn the_way_there_leaves_no_trace() {
    for seed in 0..4 {
        let mut rng = Rng::with_seed(seed);
        let (mut straight, mut winding) = (fire(), fire());
        let _deaths = straight.subscribe::<Died>();
        straight.set_threads(2);
        straight.resources_mut().socket = Some(Socket);
        for _ in 0..120 {
            match rng.u8(..5) {
                0 => winding = reloaded(&winding),
                1 => drop(winding.run::<Draw>().unwrap()),
                2 => {
                    let snapshot = winding.snapshot().unwrap();
                    (0..4).for_each(|_| drop(act(&mut winding, rng.fork())));
                    winding.restore(&snapshot).unwrap();
                }
                3 => {
                    let mut history = History::in_memory().unwrap();
                    history.record(&winding).unwrap();
                    winding = history.restore(winding.ticks()).unwrap();
                }
                _ => {}
            }
            let dice = rng.fork();
            assert_eq!(act(&mut straight, dice.clone()), act(&mut winding, dice));
            assert_same(&straight, &winding);
        }
    }
}

#[test]
fn stamps_count_only_where_a_filter_could_tell() {
    let start = || {
        let mut world = fire();
        let spark = world.spawner::<dyn Spark>().spawn(Life(9));
        (world, spark)
    };
    let ((mut a, spark), (mut b, _)) = (start(), start());
    // No filter has seen the spawn yet, so a write is no more news.
    a.run::<Draw>().unwrap();
    a.get_mut::<Life>(spark).unwrap();
    assert_same(&a, &b);

    a.run::<Audit>().unwrap();
    assert_different(&a, &b);
    a.run::<Inspect>().unwrap();
    b.run::<Inspect>().unwrap();
    b.run::<Audit>().unwrap();
    assert_same(&a, &b);

    a.get_mut::<Life>(spark).unwrap();
    assert_different(&a, &b);
}

#[test]
fn values_messages_and_the_next_ids_all_count() {
    type Change = dyn Fn(&mut World<Fire>, [Entity<dyn Spark>; 2]);
    let changed = |change: &Change| {
        let mut world = fire();
        let sparks = [1, 1].map(|life| world.spawner::<dyn Spark>().spawn(Life(life)));
        change(&mut world, sparks);
        world
    };
    let worlds = [
        changed(&|_, _| {}),
        changed(&|world, [a, _]| world.get_mut::<Life>(a).unwrap().0 = 2),
        changed(&|world, [a, _]| world.write_message(Died(a.erase()))),
        changed(&|world, [a, b]| [a, b].into_iter().for_each(|it| world.despawn(it).unwrap())),
        changed(&|world, [a, b]| [b, a].into_iter().for_each(|it| world.despawn(it).unwrap())),
    ];
    for (at, world) in worlds.iter().enumerate() {
        worlds[..at]
            .iter()
            .for_each(|other| assert_different(world, other));
    }
}

#[test]
fn the_checksum_is_that_of_the_uncompressed_save() {
    let mut world = fire();
    (0..10).for_each(|_| drop(world.tick().unwrap()));
    let content = forge::content(&bytes_of(&world));
    assert_eq!(world.checksum().unwrap(), forge::checksum(&content));
}

mod later {
    use super::{Found, Hot, Life, Spark};
    use ecs_runtime::prelude::*;

    #[system]
    fn inspect(
        sparks: Query<dyn Spark, Entity, Or<(Changed<Life>, Added<Hot>)>>,
        mut found: ResMut<Found>,
    ) {
        found.0 = sparks.iter().map(|spark| spark.id()).collect();
    }

    #[schedule(inspect)]
    pub struct Inspect;

    #[manifest(archetypes(Spark), schedules(Inspect))]
    pub struct Later(pub(super) Found);
}

#[test]
fn a_system_with_a_new_filter_sees_everything() {
    let mut world = fire();
    let spark = world.spawner::<dyn Spark>().spawn(Life(9));
    world.run::<Inspect>().unwrap();
    world.insert(spark, Hot).unwrap();
    let mut later = World::<later::Later>::load_from(&bytes_of(&world)[..]).unwrap();
    later.run::<later::Inspect>().unwrap();
    assert_eq!(later.resources().0.0, [spark.id()]);
}

mod gaps {
    use super::*;

    #[derive(Resource, Serialize, Deserialize)]
    struct Wanted([usize; 2]);

    #[system]
    fn first(mut sparks: Spawner<dyn Spark>, wanted: Res<Wanted>) {
        sparks.spawn_batch((0..wanted.0[0]).map(Life));
    }

    #[system]
    fn second(mut sparks: Spawner<dyn Spark>, wanted: Res<Wanted>) {
        sparks.spawn_batch((0..wanted.0[1]).map(Life));
    }

    #[system]
    fn idle(_: Spawner<dyn Spark>) {}

    #[manifest(
        archetypes(Spark),
        systems(parallel(first, idle, idle, second, idle, idle))
    )]
    struct Lanes(Wanted);

    fn after(wanted: [usize; 2]) -> World<Lanes> {
        let mut world = World::new(Lanes(Wanted(wanted)));
        world.tick().unwrap();
        world
    }

    #[test]
    fn slots_that_were_never_used_take_no_room() {
        let slots = |wanted| {
            let mut size = 0;
            forge::rewritten(&bytes_of(&after(wanted)), |save| {
                size = forge::cbor(forge::find(save, "state.slots").unwrap()).len();
            });
            size
        };
        assert!(slots([2000, 0]) < 64 && slots([700, 2000]) < 64);
    }

    #[test]
    fn they_are_given_out_in_the_same_order_after_a_load() {
        let mut rng = Rng::with_seed(1);
        let (mut world, mut loaded) = (after([0, 0]), after([0, 0]));
        let ids = |world: &World<Lanes>| Vec::from_iter(world.query::<dyn Spark, Entity>().iter());
        for round in 0..30 {
            let wanted = [rng.usize(..2 + 3 * round), rng.usize(..4)];
            let doomed = rng.choose_multiple(ids(&world), 5);
            loaded = reloaded(&loaded);
            for world in [&mut world, &mut loaded] {
                world.resources_mut().0.0 = wanted;
                world.tick().unwrap();
                doomed.iter().for_each(|&it| world.despawn(it).unwrap());
            }
            assert_eq!(ids(&world), ids(&loaded));
        }
    }

    #[test]
    fn a_forged_range_is_refused_before_it_takes_memory() {
        let save = bytes_of(&after([10, 0]));
        for (field, value) in [("high", u32::MAX), ("high", 20), ("low", 99), ("after", 1)] {
            let path = format!("state.slots.gaps.0.{field}");
            let forged = forge::rewritten(&save, |save| forge::set(save, &path, value));
            let loaded = World::<Lanes>::load_from(&forged[..]);
            assert_fails(loaded, ErrorKind::Damaged, &["contradict"]);
        }
    }
}
