//! What a restore rewinds, and what it leaves. The soundness tests have columns, indexes and panics.

use std::cell::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::Arc;
use std::sync::atomic::{AtomicU8, Ordering::Relaxed};

use ecs_runtime::prelude::*;
use ecs_runtime::save::{ErrorKind, Kept};
use ecs_runtime::{Entered, InstructionSet, Left};
use serde::{Deserialize, Serialize};

use crate::support::{assert_fails, bytes_of};

/// None of these has serde.
mod without_serde {
    use super::*;

    #[derive(Component, Clone, Debug, PartialEq)]
    #[component(tracked)]
    struct Name(String);

    #[derive(Component, Clone, Debug, PartialEq)]
    #[history(transient)]
    struct Sprite(u8);

    #[archetype]
    trait Guest {
        fn name(&self) -> &Name;
        fn sprite(&self) -> Option<&Sprite>;
    }

    #[derive(Message, Clone, Debug, PartialEq)]
    struct Knock(u8);

    #[derive(Message, Clone)]
    #[history(transient)]
    struct Bell;

    #[derive(Message)]
    #[history(transient)]
    struct Draught;

    /// No system reads it, so it needs no `Clone`.
    #[derive(Message)]
    struct Sound;

    #[derive(Resource, Clone, Debug, Default, PartialEq)]
    struct Heard {
        knocks: Vec<u8>,
        bells_and_draughts: [usize; 2],
        arrivals: Vec<Entity<dyn Guest>>,
        renamed: Vec<Entity<dyn Guest>>,
    }

    /// Counted by a `Kept`, a `Local` and a system's field.
    #[derive(Resource, Clone, Default)]
    #[history(transient)]
    struct Runs([u32; 3]);

    #[derive(Resource, Clone, Debug, PartialEq)]
    struct Cake(u8);

    #[derive(Resource)]
    #[history(transient, keep)]
    struct Socket(u32);

    /// It is not `Clone`.
    #[derive(Default, Serialize, Deserialize)]
    struct Count {
        runs: u32,
    }

    #[system]
    fn listen(
        mut knocks: MessageReader<Knock>,
        mut bells: MessageReader<Bell>,
        mut draughts: MessageReader<Draught>,
        mut arrivals: Entered<dyn Guest>,
        renamed: Query<dyn Guest, Entity<dyn Guest>, Changed<Name>>,
        mut heard: ResMut<Heard>,
    ) {
        *heard = Heard {
            knocks: knocks.read().take(2).map(|knock| knock.0).collect(),
            bells_and_draughts: [bells.read().count(), draughts.read().count()],
            arrivals: arrivals.read().collect(),
            renamed: renamed.iter().collect(),
        };
    }

    #[derive(Default)]
    struct Counter(u32);

    #[system]
    impl Counter {
        #[phase]
        fn count(&mut self, mut kept: Kept<Count>, mut local: Local<u32>, mut runs: ResMut<Runs>) {
            (kept.runs, *local, self.0) = (kept.runs + 1, *local + 1, self.0 + 1);
            runs.0 = [kept.runs, *local, self.0];
        }
    }

    #[system]
    fn catch_up(mut knocks: MessageReader<Knock>, mut heard: ResMut<Heard>) {
        heard.bells_and_draughts = [knocks.read().count(), knocks.lost() as usize];
    }

    #[schedule(catch_up)]
    struct CatchUp;

    #[manifest(archetypes(Guest), systems(listen, Counter), schedules(CatchUp))]
    struct Party {
        heard: Heard,
        runs: Runs,
        cake: Option<Cake>,
        socket: Socket,
    }

    fn party() -> World<Party> {
        World::new(Party {
            heard: Heard::default(),
            runs: Runs::default(),
            cake: None,
            socket: Socket(0),
        })
    }

    fn invite(world: &mut World<Party>, name: &str) -> Entity<dyn Guest> {
        let mut guests = world.spawner::<dyn Guest>();
        guests.spawn((Name(name.into()), Sprite(1)))
    }

    #[test]
    fn a_world_goes_on_as_it_did_whether_it_took_the_snapshot_or_not() {
        let mut world = party();
        let [ada, bo, cy] = ["Ada", "Bo", "Cy"].map(|name| invite(&mut world, name));
        (0..5).for_each(|n| world.write_message(Knock(n)));
        world.tick().unwrap();
        world.despawn(bo).unwrap();
        let di = invite(&mut world, "Di");
        world.despawn(ada).unwrap();
        world.write_message(Bell);
        let snapshot = world.snapshot().unwrap();

        let go_on = |world: &mut World<Party>| {
            assert_eq!((world.ticks(), &world.resources().cake), (1, &None));
            assert_eq!(world.get::<Sprite>(cy), Some(&Sprite(1)));
            assert_eq!(world.get::<Name>(cy).unwrap().0, "Cy");
            let changed = world.query_filtered::<dyn Guest, Entity<dyn Guest>, Changed<Name>>();
            assert_eq!(Vec::from_iter(changed.iter()), [di]);
            let [ed, flo] = ["Ed", "Flo"].map(|name| invite(world, name));
            world.tick().unwrap();
            let expected = Heard {
                knocks: vec![2, 3],
                bells_and_draughts: [1, 0],
                arrivals: vec![di, ed, flo],
                renamed: vec![di, ed, flo],
            };
            assert_eq!(world.resources().heard, expected);
            world.resources_mut().cake = Some(Cake(8));
            world.insert(cy, Sprite(2)).unwrap();
            world.get_mut::<Name>(cy).unwrap().0.push('d');
            world.write_message(Knock(9));
            [ed, flo]
        };
        let ids = go_on(&mut world);
        let mut other = party();
        invite(&mut other, "Zed");
        for world in [&mut world, &mut other] {
            for _ in 0..2 {
                world.restore(&snapshot).unwrap();
                assert_eq!(go_on(world), ids);
            }
        }
    }

    #[test]
    fn settings_locals_fields_and_kept_resources_stay() {
        let mut world = party();
        world.tick().unwrap();
        let snapshot = world.snapshot().unwrap();
        world.set_threads(2);
        world.set_instruction_set(InstructionSet::Baseline);
        let threads = world.threads();
        world.tick().unwrap();
        world.resources_mut().socket.0 = 7;

        world.restore(&snapshot).unwrap();
        assert_eq!(world.resources().runs.0, [1, 1, 1]);
        world.tick().unwrap();
        assert_eq!(world.resources().runs.0, [2, 3, 3]);
        assert_eq!((world.resources().socket.0, world.threads()), (7, threads));
        assert_eq!(world.instruction_set(), InstructionSet::Baseline);
    }

    #[test]
    fn subscriptions_go_on_from_the_next_message() {
        let mut world = party();
        let (mut knocks, mut sounds) = (world.subscribe::<Knock>(), world.subscribe::<Sound>());
        world.write_message(Knock(1));
        world.write_message(Sound);
        let snapshot = world.snapshot().unwrap();
        let mut late = world.subscribe::<Knock>();
        world.write_message(Knock(2));

        world.restore(&snapshot).unwrap();
        world.write_message(Knock(3));
        world.tick().unwrap();
        assert_eq!(world.resources().heard.knocks, [1, 3]);
        assert!(world.read_messages(&mut knocks).eq([&Knock(3)]));
        assert!(world.read_messages(&mut late).eq([&Knock(3)]));
        assert_eq!(world.read_messages(&mut sounds).len(), 0);
        assert_eq!(sounds.lost(), 0);
    }

    #[test]
    fn a_transient_message_that_is_not_clone_is_left_out() {
        let mut world = party();
        world.write_message(Draught);
        let snapshot = world.snapshot().unwrap();
        world.restore(&snapshot).unwrap();
        world.tick().unwrap();
        assert_eq!(world.resources().heard.bells_and_draughts, [0, 0]);
    }

    #[test]
    fn a_reader_outside_the_tick_loses_what_it_lost_before() {
        let mut world = party();
        (0..65_540).for_each(|_| world.write_message(Knock(0)));
        world.tick().unwrap();
        let snapshot = world.snapshot().unwrap();
        for _ in 0..2 {
            world.tick().unwrap();
            world.run::<CatchUp>().unwrap();
            assert_eq!(world.resources().heard.bells_and_draughts, [65_536, 4]);
            world.restore(&snapshot).unwrap();
        }
    }

    #[test]
    fn a_message_that_is_not_clone_is_named() {
        #[system]
        fn hear(_: MessageReader<Sound>) {}

        #[manifest(systems(hear))]
        struct Hall;

        let words = ["`Sound`", "#[derive(Clone)]", "#[history(transient)]"];
        assert_fails(World::new(Hall).snapshot(), ErrorKind::Value, &words);
    }
}

/// Cloning it panics if it is 13, and so does dropping it if it is 7.
#[derive(Message, Resource)]
struct Touchy(Arc<AtomicU8>);

impl Touchy {
    fn check(&self, unlucky: u8) {
        if self.0.load(Relaxed) == unlucky {
            resume_unwind(Box::new(()));
        }
    }
}

impl Clone for Touchy {
    fn clone(&self) -> Self {
        self.check(13);
        Self(self.0.clone())
    }
}

impl Drop for Touchy {
    fn drop(&mut self) {
        self.check(7);
    }
}

#[test]
fn a_resource_or_a_message_that_panics_does_not_stop_the_rest() {
    #[derive(Resource, Clone)]
    struct Read(usize);

    #[system]
    fn read(mut messages: MessageReader<Touchy>, mut read: ResMut<Read>) {
        read.0 = messages.read().count();
    }

    #[manifest(systems(read))]
    struct Game(Touchy, Read);

    let luck = Arc::new(AtomicU8::new(0));
    let set = |value| luck.store(value, Relaxed);
    let mut world = World::new(Game(Touchy(luck.clone()), Read(9)));
    (0..3).for_each(|_| world.write_message(Touchy(luck.clone())));
    let snapshot = world.snapshot().unwrap();
    for (unlucky, messages) in [(7, 3), (13, 0)] {
        world.resources_mut().1.0 = 0;
        set(unlucky);
        assert!(catch_unwind(AssertUnwindSafe(|| world.restore(&snapshot))).is_err());
        set(0);
        assert_eq!(world.resources().1.0, 9);
        world.tick().unwrap();
        assert_eq!(world.resources().1.0, messages);
    }
    drop((world, snapshot));
    assert_eq!(Arc::strong_count(&luck), 1);
}

#[test]
fn a_clone_of_plain_data_that_panics_leaves_no_row_half_restored() {
    thread_local!(static CLONES_LEFT: Cell<u8> = const { Cell::new(u8::MAX) });

    #[derive(Component)]
    struct Plain(u8);

    impl Clone for Plain {
        fn clone(&self) -> Self {
            let left = CLONES_LEFT.get().checked_sub(1);
            CLONES_LEFT.set(left.unwrap_or_else(|| resume_unwind(Box::new(()))));
            Self(self.0)
        }
    }

    #[archetype]
    trait Dot {
        fn plain(&self) -> &Plain;
    }

    #[manifest(archetypes(Dot))]
    struct Game;

    let mut world = World::new(Game);
    let dots = Vec::from_iter(world.spawner::<dyn Dot>().spawn_batch((0..5).map(Plain)));
    let snapshot = world.snapshot().unwrap();
    CLONES_LEFT.set(3);
    assert!(catch_unwind(AssertUnwindSafe(|| world.restore(&snapshot))).is_err());
    assert_eq!(world.query::<dyn Dot, ()>().count(), 0);
    assert!(dots.iter().all(|&dot| !world.contains(dot)));

    CLONES_LEFT.set(5);
    world.restore(&snapshot).unwrap();
    assert!(
        dots.iter()
            .map(|&dot| world.get::<Plain>(dot).unwrap().0)
            .eq(0..5)
    );
}

#[test]
fn loaded_and_new_worlds_share_snapshots_and_a_restore_runs_no_on_load() {
    #[derive(Component, Clone, Serialize, Deserialize)]
    struct Seed;

    #[archetype]
    trait Plant {
        fn seed(&self) -> &Seed;
    }

    #[derive(Resource, Clone, Default)]
    #[history(transient, keep)]
    struct Loads(u8);

    #[derive(Resource, Clone, Serialize, Deserialize)]
    struct Sown(usize);

    /// It shares one log with the tick, and has one that only a loaded world keeps.
    #[system]
    fn note(_: Entered<dyn Plant>, _: Left<dyn Plant>, mut loads: ResMut<Loads>) {
        loads.0 += 1;
    }

    #[system]
    fn count(mut sown: Entered<dyn Plant>, mut count: ResMut<Sown>) {
        count.0 += sown.read().count();
    }

    #[schedule(note)]
    struct Note;

    #[manifest(archetypes(Plant), systems(count), on_load(Note))]
    struct Garden(Loads, Sown);

    let mut new = World::new(Garden(Loads(0), Sown(0)));
    new.spawner::<dyn Plant>().spawn(Seed);
    let mut loaded = World::<Garden>::load_from(&bytes_of(&new)[..]).unwrap();
    let checksum = new.checksum().unwrap();
    for snapshot in [new.snapshot().unwrap(), loaded.snapshot().unwrap()] {
        for (world, loads) in [(&mut new, 0), (&mut loaded, 1)] {
            world.restore(&snapshot).unwrap();
            assert_eq!(world.checksum().unwrap(), checksum);
            world.tick().unwrap();
            assert_eq!((world.resources().0.0, world.resources().1.0), (loads, 1));
        }
    }
}

#[test]
fn a_kept_value_that_cannot_be_read_back_leaves_the_world_unchanged() {
    thread_local!(static REFUSES: Cell<bool> = const { Cell::new(false) });

    #[derive(Default, Serialize, Deserialize)]
    #[serde(try_from = "u32")]
    struct Fussy(u32);

    impl TryFrom<u32> for Fussy {
        type Error = &'static str;

        fn try_from(value: u32) -> Result<Self, Self::Error> {
            (!REFUSES.get()).then_some(Self(value)).ok_or("not today")
        }
    }

    #[system]
    fn count(mut first: Kept<u32>, mut second: Kept<Fussy>) {
        *first += 1;
        *second = Fussy(*first);
    }

    #[manifest(systems(count))]
    struct Game;

    let mut world = World::new(Game);
    let snapshot = world.snapshot().unwrap();
    world.tick().unwrap();
    let before = bytes_of(&world);
    REFUSES.set(true);
    let error = world.restore(&snapshot).unwrap_err();
    REFUSES.set(false);
    assert!(error.to_string().contains("not today"), "{error}");
    assert!(bytes_of(&world) == before);
}
