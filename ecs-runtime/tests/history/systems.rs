//! What becomes of the state of systems, and of messages.

use ecs_runtime::history::{Error, ErrorKind, History, Kept, Saved};
use ecs_runtime::prelude::*;
use serde::{Deserialize, Serialize};

use crate::support::{assert_fails, bytes_of};

#[derive(Resource, Serialize, Deserialize, Default)]
struct Log(Vec<u64>);

#[derive(Message, Serialize, Deserialize)]
struct Ping;

#[system]
fn count(mut local: Local<u64>, mut kept: Kept<u64>, mut log: ResMut<Log>) {
    (*local, *kept) = (*local + 1, *kept + 1);
    log.0 = vec![*local, *kept];
}

#[derive(Default)]
struct Tally(u64);

#[system]
impl Tally {
    #[phase]
    fn add(&mut self, mut kept: Kept<u64>, mut log: ResMut<Log>) {
        (self.0, *kept) = (self.0 + 10, *kept + 10);
        log.0.extend([self.0, *kept]);
    }
}

#[system]
fn listen(mut pings: MessageReader<Ping>, mut log: ResMut<Log>) {
    log.0 = vec![pings.read().count() as u64, pings.lost()];
}

#[schedule(listen)]
struct Rarely;

#[manifest(archetypes(), systems(count, Tally), schedules(Rarely))]
struct Counting(Log);

fn reload<M: Saved>(world: &World<Counting>) -> Result<World<M>, Error> {
    World::load_from(&bytes_of(world)[..])
}

#[test]
fn locals_and_fields_start_afresh_and_kept_values_go_on() {
    let mut world = World::new(Counting(Log::default()));
    world.tick().unwrap();
    world.tick().unwrap();
    let mut loaded = reload::<Counting>(&world).unwrap();
    loaded.tick().unwrap();
    assert_eq!(loaded.resources().0.0, [1, 3, 10, 30]);
}

#[test]
fn a_lagging_reader_keeps_its_backlog_and_its_count_of_losses() {
    let mut world = World::new(Counting(Log::default()));
    for pings in [70_000, 100] {
        (0..pings).for_each(|_| world.write_message(Ping));
        world.tick().unwrap();
    }
    for mut world in [reload(&world).unwrap(), world] {
        world.tick().unwrap();
        world.run::<Rarely>().unwrap();
        assert_eq!(world.resources().0.0, [65_536, 70_100 - 65_536]);
    }
}

#[test]
fn kept_values_and_unread_messages_are_dropped_only_on_request() {
    #[manifest(archetypes(), systems(count, Tally))]
    struct Deaf(Log);
    #[manifest(archetypes(), systems(count), schedules(Rarely))]
    struct Untallied(Log);
    #[manifest(archetypes(), systems(count))]
    #[history(discard = "Ping", discard = "Tally")]
    struct Lean(Log);

    let mut world = World::new(Counting(Log::default()));
    world.write_message(Ping);
    assert_fails(
        reload::<Deaf>(&world),
        ErrorKind::Contract,
        &["message `ping`", "discard"],
    );
    assert_fails(
        reload::<Untallied>(&world),
        ErrorKind::Contract,
        &["system `Tally`", "discard"],
    );
    reload::<Lean>(&world).unwrap();
}

#[test]
fn a_message_that_systems_read_needs_serde_or_to_be_transient() {
    #[derive(Message)]
    struct Raw;
    #[derive(Message)]
    #[history(transient)]
    struct Click;
    #[system]
    fn raw(_: MessageReader<Raw>) {}
    #[system]
    fn clicks(mut clicks: MessageReader<Click>, mut log: ResMut<Log>) {
        log.0.push(clicks.read().count() as u64);
    }
    #[manifest(archetypes(), systems(raw))]
    struct Unsaved;
    #[manifest(archetypes(), systems(clicks))]
    struct Menu(Log);

    let words = [
        "`Raw` cannot be saved",
        "Serialize",
        "#[history(transient)]",
    ];
    assert_fails(History::<Unsaved>::in_memory(), ErrorKind::Value, &words);

    let mut world = World::new(Menu(Log::default()));
    let _host = world.subscribe::<Raw>();
    world.write_message(Raw);
    world.write_message(Click);
    let mut loaded = World::<Menu>::load_from(&bytes_of(&world)[..]).unwrap();
    loaded.tick().unwrap();
    assert_eq!(loaded.resources().0.0, [0]);
}
