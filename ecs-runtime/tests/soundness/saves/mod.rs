//! Saving, loading, recording and forking. All of it is in memory, so that Miri can run it.

#[path = "../../history/forge.rs"]
mod forge;
mod hoard;
mod lies;

use ecs_runtime::history::{Error, History};
use ecs_runtime::prelude::*;

use self::hoard::{Fault, Hoard, bytes_of, describe, go_on, with_fault};
use crate::ledger::assert_explodes;
use crate::scaled;

#[test]
fn a_loaded_world_has_values_of_its_own_and_goes_on_as_the_original() {
    let ledger = hoard::new_ledger();
    let mut original = hoard::at(scaled(70, 3));
    let held = ledger.alive();
    let mut loaded = World::<Hoard>::load_from(&bytes_of(&original)[..]).unwrap();
    assert_eq!(ledger.alive(), 2 * held);
    for _ in 0..scaled(5, 1) {
        assert_eq!(describe(&loaded), describe(&original));
        go_on(&mut loaded);
        go_on(&mut original);
    }
    let expected = describe(&original);
    drop(original);
    assert_eq!(describe(&loaded), expected);
    drop(loaded);
    assert_eq!(ledger.alive(), 0);
}

#[test]
fn restored_and_forked_worlds_outlive_their_history() {
    let ledger = hoard::new_ledger();
    let (mut world, mut history) = (hoard::at(0), History::in_memory().unwrap());
    let mut past = Vec::new();
    for _ in 0..scaled(12, 3) {
        go_on(&mut world);
        history.record(&world).unwrap();
        past.push((world.ticks(), describe(&world)));
    }
    drop(world);
    assert_eq!(ledger.alive(), 0);
    let fork =
        |&(tick, _): &(u64, _)| (history.restore(tick).unwrap(), history.fork(tick).unwrap());
    let forks: Vec<_> = past.iter().map(fork).collect();
    drop(history);
    for (at, (restored, (mut fork, mut history))) in forks.into_iter().enumerate() {
        assert_eq!(describe(&restored), past[at].1);
        go_on(&mut fork);
        history.record(&fork).unwrap();
        let again = describe(&history.restore(fork.ticks()).unwrap());
        assert_eq!(again, describe(&fork));
        assert!(past.get(at + 1).is_none_or(|next| next.1 == again));
    }
    assert_eq!(ledger.alive(), 0);
}

/// Puts the fault at each value that loading makes, in turn. A fault may do no more than fail the
/// load, and must leave nothing alive.
fn at_each_value(load: impl Fn() -> Result<World<Hoard>, Error>, ledger: crate::ledger::Ledger) {
    let held = ledger.alive();
    let before = hoard::values_made();
    drop(load().unwrap());
    let made = hoard::values_made() - before;
    assert!(made > 20);
    let mut refusals = 0;
    for at in (0..made).step_by(scaled(1, 17)) {
        assert_explodes(|| with_fault(at, Fault::Panic, &load));
        assert_explodes(|| drop(with_fault(at, Fault::Bomb, &load)));
        match with_fault(at, Fault::Error, &load) {
            // `Default` cannot fail, and a failed sample only changes how the type would be stored.
            Ok(mut world) => go_on(&mut world),
            Err(error) => {
                assert!(error.to_string().contains("refused on cue"), "{error}");
                refusals += 1;
            }
        }
        assert_eq!(ledger.alive(), held, "at value {at}");
    }
    assert!(refusals > 0 || cfg!(miri));
}

#[test]
fn a_failing_deserialize_default_or_drop_leaves_nothing_of_a_load() {
    let ledger = hoard::new_ledger();
    let bytes = bytes_of(&hoard::at(3));
    at_each_value(|| World::load_from(&bytes[..]), ledger);
}

#[test]
fn a_failing_deserialize_default_or_drop_leaves_a_history_whole() {
    let ledger = hoard::new_ledger();
    let (world, mut history) = (hoard::at(3), History::in_memory().unwrap());
    history.record(&world).unwrap();
    at_each_value(|| history.fork(3).map(|(world, _)| world), ledger);
    assert_eq!(describe(&history.restore(3).unwrap()), describe(&world));
}

/// Saving makes values too: samples of each type, and a copy of each value that is stored as CBOR.
#[test]
fn a_panic_while_saving_leaves_the_world_whole() {
    let ledger = hoard::new_ledger();
    let world = hoard::at(3);
    let (held, before) = (ledger.alive(), hoard::values_made());
    let bytes = bytes_of(&world);
    let made = hoard::values_made() - before;
    assert!(made > 0);
    for at in (0..made).step_by(scaled(1, 5)) {
        for fault in [Fault::Panic, Fault::Bomb] {
            assert_explodes(|| with_fault(at, fault, || bytes_of(&world)));
        }
    }
    assert_eq!((ledger.alive(), bytes_of(&world)), (held, bytes));
}
