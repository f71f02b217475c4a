//! A type cannot be a bundle

include!("../space.rs");

use ecs_runtime::Bundle;

// Mistake: a field is no component.
#[derive(Bundle)]
struct Named(Position, Scrap, String);

// Mistake: a component twice.
#[derive(Bundle)]
struct Doubled {
    scrap: Scrap,
    extra: Option<Scrap>,
}

// Mistake: no struct.
#[derive(Bundle)]
enum Either {
    Here(Position),
}

// Mistake: a lifetime.
#[derive(Bundle)]
struct Borrowed<'a>(&'a Position);

// Mistake: its fields may be unaligned.
#[derive(Bundle)]
#[repr(packed)]
struct Tight(Position, Scrap);

// Mistake: it has a destructor.
#[derive(Bundle)]
struct Noisy(Position, Scrap);

impl Drop for Noisy {
    fn drop(&mut self) {}
}

// No use repeats an error.
fn sink(mut wrecks: Spawner<dyn Wreck>, all: (Named, Doubled, Either, Borrowed, Tight, Noisy)) {
    wrecks.spawn(all.0);
    wrecks.spawn((all.1, Position(0.0)));
    wrecks.spawn(all.2);
    wrecks.spawn(all.3);
    wrecks.spawn(all.4);
    wrecks.spawn(all.5);
}

fn main() {}
