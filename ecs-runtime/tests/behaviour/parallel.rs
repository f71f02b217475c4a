//! Threads: that they are used, and that they change nothing.

use std::collections::HashSet;
use std::sync::Mutex;
use std::thread::{self, ThreadId};

use crate::fleet::*;

#[derive(Resource, Default)]
struct Threads(Mutex<HashSet<ThreadId>>);

#[each(dyn Ship, partitioned)]
fn note_thread(_: &mut Position, threads: Res<Threads>) {
    threads.0.lock().unwrap().insert(thread::current().id());
}

#[manifest(archetypes(Ship), systems(note_thread))]
#[derive(Default)]
struct Threaded(Threads);

fn threads_used(ships: i32, budget: Option<usize>) -> HashSet<ThreadId> {
    let mut world = World::new(Threaded::default());
    budget
        .into_iter()
        .for_each(|threads| world.set_threads(threads));
    ships!(world, ships);
    world.tick().unwrap();
    world.resources().0.0.lock().unwrap().clone()
}

#[test]
fn the_default_is_one_thread_and_small_tables_stay_on_it() {
    let here = HashSet::from([thread::current().id()]);
    assert_eq!(threads_used(5000, None), here);
    assert_eq!(threads_used(5000, Some(0)), here);
    assert_eq!(threads_used(1024, Some(4)), here);
}

#[test]
fn the_budget_is_kept() {
    assert!(threads_used(20_000, Some(2)).len() <= 2);
}

#[test]
#[cfg(not(feature = "parallel"))]
fn without_the_feature_no_thread_is_started() {
    assert_eq!(
        threads_used(5000, Some(4)),
        HashSet::from([thread::current().id()])
    );
}

#[cfg(feature = "parallel")]
mod overlap {
    use std::sync::Condvar;
    use std::time::Duration;

    use super::*;

    /// Lets two callers through only together. The time-out turns a deadlock into a failure.
    #[derive(Resource, Default)]
    struct Rendezvous(Mutex<u32>, Condvar);

    impl Rendezvous {
        fn meet(&self) {
            let mut arrived = self.0.lock().unwrap();
            *arrived += 1;
            self.1.notify_all();
            let patience = Duration::from_secs(60);
            let waited = self
                .1
                .wait_timeout_while(arrived, patience, |arrived| *arrived < 2);
            assert!(!waited.unwrap().1.timed_out(), "the other never came");
        }
    }

    #[test]
    fn a_groups_members_run_at_the_same_time() {
        #[each(dyn Ship)]
        fn ships(position: &mut Position, rendezvous: Res<Rendezvous>) {
            rendezvous.meet();
            position.0 = 1;
        }
        #[each(dyn Wreck)]
        fn wrecks(position: &mut Position, rendezvous: Res<Rendezvous>) {
            rendezvous.meet();
            position.0 = 2;
        }
        #[manifest(archetypes(Ship, Wreck), systems(parallel(ships, wrecks)))]
        struct Meeting(Rendezvous);

        let mut world = World::new(Meeting(Rendezvous::default()));
        world.set_threads(2);
        ships!(world, 1);
        world.spawner::<dyn Wreck>().spawn((Position(0), Scrap(0)));
        world.tick().unwrap();
        assert_eq!((all_positions(&world), world.threads()), (vec![1, 2], 2));
    }

    #[test]
    fn partitions_run_at_the_same_time() {
        let mut world = world!();
        world.set_threads(2);
        ships!(world, 2048);
        let rendezvous = Rendezvous::default();
        world
            .query_mut::<dyn Ship, &mut Position>()
            .par_for_each(|position| {
                if position.0 % 1024 == 0 {
                    rendezvous.meet();
                }
                position.0 += 1;
            });
        assert!(all_positions(&world).into_iter().eq(1..=2048));
    }
}

#[derive(Message)]
struct Sunk(u64);

#[each(dyn Ship, filter = Without<Frozen>, partitioned)]
fn steer(
    ship: Entity<dyn Ship>,
    position: &mut Position,
    hull: &mut Hull,
    wrecks: Query<dyn Wreck, &Scrap>,
) {
    let noise = ship.id() as i32 + wrecks.iter().next().map_or(0, |scrap| scrap.0 as i32);
    position.0 = (position.0 * 31 + noise + 7).rem_euclid(1009);
    hull.0 = hull.0.saturating_sub(u32::from(position.0 % 9 == 0));
}

#[each_block(dyn Wreck, partitioned)]
fn rust_away(heaps: &mut [Scrap]) {
    let block = heaps.len() as u32;
    heaps
        .iter_mut()
        .for_each(|scrap| scrap.0 = (scrap.0 + block + 1) % 41);
}

#[each(dyn Ship, filter = Changed<Hull>)]
fn sink(
    ship: Entity<dyn Ship>,
    hull: &Hull,
    mut wrecks: Spawner<dyn Wreck>,
    mut sunk: MessageWriter<Sunk>,
) {
    if hull.0 == 0 {
        wrecks.convert(ship, Scrap(1));
        sunk.write(Sunk(ship.id()));
    }
}

#[each(dyn Wreck)]
fn salvage(
    wreck: Entity<dyn Wreck>,
    scrap: &Scrap,
    mut ships: Spawner<dyn Ship>,
    mut commands: Commands,
) {
    if scrap.0.is_multiple_of(8) {
        commands.despawn(wreck);
        let ship = ships.spawn((Position(scrap.0 as i32), Hull(3)));
        commands.insert(ship, Cargo(format!("{wreck:?} {ship:?}")));
    }
}

#[system]
fn launch(mut flagships: Spawner<dyn Flagship>, mut launches: Local<i32>) {
    *launches += 1;
    flagships.spawn_batch((0..*launches % 4).map(|n| (Position(n), Hull(2))));
}

#[system]
fn record(mut sunk: MessageReader<Sunk>, mut log: ResMut<Log>) {
    log.note(sunk.read().map(|sunk| sunk.0).collect::<Vec<_>>());
}

#[test]
#[cfg_attr(miri, ignore = "too slow")]
fn the_whole_state_is_the_same_on_one_two_and_seven_threads() {
    type Everything<'a> = (
        Entity,
        &'a Position,
        Option<&'a Hull>,
        Option<&'a Scrap>,
        Option<&'a Cargo>,
    );
    let [one, two, seven] = [1, 2, 7].map(|threads| {
        let mut world = world!(systems(
            steer,
            parallel(rust_away, record),
            parallel(sink, salvage, launch)
        ));
        world.set_threads(threads);
        ships!(world, 3000);
        for _ in 0..200 {
            world.tick().unwrap();
        }
        let entities = world.query::<AnyArchetype, Everything>().into_iter();
        let entities: Vec<_> = entities.map(|entity| format!("{entity:?}")).collect();
        (entities, logged(&mut world), ships!(world, 50))
    });
    assert_eq!(one.0.len(), 3300);
    assert!(
        one.0
            .iter()
            .filter(|entity| entity.contains("Cargo"))
            .count()
            > 1000
    );
    assert!(one == two && one == seven);
}
