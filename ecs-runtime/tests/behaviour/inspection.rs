//! Seeing what a world holds and runs.

use crate::fleet::*;

#[system]
fn steer() {}

#[system]
fn fire() {}

#[derive(Default)]
struct Census;

#[system]
impl Census {
    #[before]
    fn open(&mut self) {}
    #[phase]
    fn count(&mut self) {}
}

#[schedule(parallel(steer, fire))]
struct Combat;

#[schedule(steer)]
struct Setup;

#[test]
fn debug_shows_archetypes_and_counts() {
    let mut world = world!();
    ships!(world, 2);
    world.tick().unwrap();
    assert_eq!(
        format!("{world:?}"),
        "Fleet { ticks: 1, Ship: 2, Flagship: 0, Wreck: 0 }"
    );
}

#[test]
fn the_schedule_prints_as_a_tree() {
    let world = world!(systems(Combat, Census), schedules(Setup));
    let expected = "\
tick
  Combat
    parallel
      steer
      fire
  Census (open, count)
Setup
  steer
";
    assert_eq!(world.schedule().to_string(), expected);
}

/// Each span that is opened, with its field.
#[cfg(feature = "tracing")]
pub fn spans_of_a_tick(world: &mut World<impl Logged>) -> Vec<String> {
    use std::sync::{Arc, Mutex};

    use tracing::span::{Attributes, Id, Record};
    use tracing::{Event, Metadata};

    struct Spans(Arc<Mutex<Vec<String>>>);

    impl tracing::Subscriber for Spans {
        fn new_span(&self, span: &Attributes<'_>) -> Id {
            let mut spans = self.0.lock().unwrap();
            span.record(
                &mut |_: &tracing::field::Field, name: &dyn std::fmt::Debug| {
                    spans.push(format!("{} {name:?}", span.metadata().name()));
                },
            );
            Id::from_u64(spans.len() as u64)
        }
        fn enabled(&self, _: &Metadata<'_>) -> bool {
            true
        }
        fn record(&self, _: &Id, _: &Record<'_>) {}
        fn record_follows_from(&self, _: &Id, _: &Id) {}
        fn event(&self, _: &Event<'_>) {}
        fn enter(&self, _: &Id) {}
        fn exit(&self, _: &Id) {}
    }

    let spans = Arc::default();
    // With one subscriber, tracing lets whichever thread first meets a span decide for all.
    let _second = tracing::Dispatch::new(Spans(Arc::default()));
    tracing::subscriber::with_default(Spans(Arc::clone(&spans)), || world.tick().unwrap());
    spans.lock().unwrap().clone()
}

#[test]
#[cfg(feature = "tracing")]
fn each_run_of_a_system_has_a_span_on_any_thread() {
    let mut world = world!(systems(Combat, Census));
    world.set_threads(2);
    let mut spans = spans_of_a_tick(&mut world);
    spans.sort();
    assert_eq!(
        spans,
        ["system \"Census\"", "system \"fire\"", "system \"steer\""]
    );
}
