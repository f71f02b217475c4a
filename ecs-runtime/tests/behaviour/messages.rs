//! Messages, in systems and on the host.

use std::sync::Arc;

use crate::fleet::*;

#[derive(Message)]
struct Ping(u32);

/// What readers outside the tick are owed from earlier ticks.
const BACKLOG: u32 = 65_536;

#[system]
fn send(mut pings: MessageWriter<Ping>, mut sent: Local<u32>) {
    *sent += 1;
    pings.write(Ping(*sent));
}

#[system]
fn hear(mut pings: MessageReader<Ping>, mut log: ResMut<Log>) {
    log.note(pings.read().map(|ping| ping.0).collect::<Vec<_>>());
}

#[system]
fn hear_one(mut pings: MessageReader<Ping>, mut log: ResMut<Log>) {
    let lost = pings.lost();
    let mut unread = pings.read();
    log.note((unread.next().map(|ping| ping.0), unread.len(), lost));
}

#[test]
fn each_reader_gets_each_message_once_before_or_after_the_writer() {
    let mut world = world!(systems(hear, send, hear));
    assert_eq!(tick(&mut world), ["[]", "[1]"]);
    world.write_message(Ping(9));
    assert_eq!(tick(&mut world), ["[1, 9]", "[9, 2]"]);
}

#[test]
fn a_half_consumed_read_leaves_the_rest_and_a_tick_reader_never_loses_one() {
    let mut world = world!(systems(hear_one));
    (0..BACKLOG + 10).for_each(|n| world.write_message(Ping(n)));
    for n in 0..4 {
        assert_eq!(
            tick(&mut world),
            [format!("(Some({n}), {}, 0)", BACKLOG + 9 - n)]
        );
    }
}

#[test]
fn other_readers_keep_this_ticks_messages_and_the_newest_of_earlier_ones() {
    #[schedule(hear_one)]
    struct Rarely;
    let mut world = world!(systems(send), schedules(Rarely));
    let (mut prompt, mut slow) = (world.subscribe::<Ping>(), world.subscribe::<Ping>());
    (0..BACKLOG + 9).for_each(|n| world.write_message(Ping(n)));
    world.tick().unwrap();
    assert_eq!(
        world.read_messages(&mut prompt).count(),
        BACKLOG as usize + 10
    );
    world.tick().unwrap();
    assert_eq!((prompt.lost(), slow.lost()), (0, 10));
    assert_eq!(world.read_messages(&mut slow).next().unwrap().0, 10);
    world.run::<Rarely>().unwrap();
    assert_eq!(logged(&mut world), [format!("(Some(10), {BACKLOG}, 10)")]);
}

#[test]
fn removals_have_the_same_backlog() {
    #[system]
    fn mourn(mut lost: Removed<Hull>, mut log: ResMut<Log>) {
        log.note((lost.lost(), lost.read().count()));
    }
    #[schedule(mourn)]
    struct Rarely;
    let mut world = world!(schedules(Rarely));
    for ship in ships!(world, BACKLOG as i32 + 3) {
        world.despawn(ship).unwrap();
    }
    world.tick().unwrap();
    world.tick().unwrap();
    world.run::<Rarely>().unwrap();
    assert_eq!(logged(&mut world), [format!("(3, {BACKLOG})")]);
}

#[test]
fn a_subscription_starts_with_the_next_message() {
    let mut world = world!(systems(hear, send));
    world.tick().unwrap();
    let mut pings = world.subscribe::<Ping>();
    assert_eq!(world.read_messages(&mut pings).count(), 0);
    world.tick().unwrap();
    assert_eq!(
        world
            .read_messages(&mut pings)
            .map(|ping| ping.0)
            .collect::<Vec<_>>(),
        [2]
    );
}

#[test]
fn a_message_stays_until_every_reader_has_had_it_or_is_gone() {
    #[derive(Message)]
    struct Letter(#[allow(dead_code)] Arc<()>);
    let mut world = world!();
    let (mut reader, idler) = (world.subscribe::<Letter>(), world.subscribe::<Letter>());
    let paper = Arc::new(());
    world.write_message(Letter(Arc::clone(&paper)));
    assert_eq!(world.read_messages(&mut reader).count(), 1);
    world.tick().unwrap();
    assert_eq!(Arc::strong_count(&paper), 2);
    drop(idler);
    world.tick().unwrap();
    assert_eq!(Arc::strong_count(&paper), 1);
}

#[test]
#[should_panic = "made by another world"]
fn a_subscription_belongs_to_its_world() {
    let mut pings = world!().subscribe::<Ping>();
    world!(systems(hear)).read_messages(&mut pings).count();
}
