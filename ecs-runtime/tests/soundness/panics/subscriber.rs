//! A `tracing` subscriber is user code too, and runs between the members of a group.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use tracing::span::{Attributes, Id, Record};
use tracing::{Event, Metadata, Subscriber};

use super::*;

/// Panics in the call that takes its count to zero.
struct Fuse(AtomicUsize);

impl Fuse {
    fn burn(&self) {
        if self.0.fetch_sub(1, Relaxed) == 1 {
            explode();
        }
    }
}

impl Subscriber for Fuse {
    fn enabled(&self, _: &Metadata<'_>) -> bool {
        true
    }

    fn new_span(&self, _: &Attributes<'_>) -> Id {
        self.burn();
        Id::from_u64(1)
    }

    fn record(&self, _: &Id, _: &Record<'_>) {}

    fn record_follows_from(&self, _: &Id, _: &Id) {}

    fn event(&self, _: &Event<'_>) {}

    fn enter(&self, _: &Id) {
        self.burn();
    }

    fn exit(&self, _: &Id) {
        self.burn();
    }
}

#[test]
fn a_subscriber_panics_and_no_command_outlives_its_step() {
    // With a second subscriber alive, `tracing` asks each thread's own whether a span is wanted,
    // and does not remember the "no" of another test's thread.
    let _second = tracing::Dispatch::new(Fuse(AtomicUsize::new(usize::MAX)));
    for calls in 1..=6 {
        let mut field = Field::new(0);
        let ledger = field.ledger;
        field.world.resources_mut().left = Field::script(move |_, spawner| {
            spawner.spawn(full(4, ledger, 0));
        });
        let fuse = Fuse(AtomicUsize::new(calls));
        assert_explodes(|| tracing::subscriber::with_default(fuse, || field.world.tick()));
        field.world.resources_mut().left.0 = None;
        // This would be given the id that the recorded spawn was promised.
        field.world.spawner::<dyn Full>().spawn(full(5, ledger, 0));
        field.assert_holds(&[0, 1, 2, 3, 5]);
    }
}
