//! A generic system is listed with the wrong arguments

include!("../space.rs");

use ecs_runtime::{Archetype, Declares};

#[system]
fn mend<A: Archetype + Declares<Hull> + ?Sized>(_hulls: Query<A, &mut Hull>) {}

// Mistake: too few.
#[schedule(mend)]
struct Bare;

// Mistake: too many.
#[schedule(mend::<dyn Ship, Hull>)]
struct Crowded;

// Mistake: a wreck has no hull.
#[schedule(mend::<dyn Wreck>)]
struct Unmet;

#[derive(Default)]
struct Census<T>(T);

#[system]
impl<T: Default + Send> Census<T>
where
    Self: Clone,
{
    #[phase]
    fn count(&mut self) {}
}

// Mistake: the system itself fails a bound.
#[schedule(Census<u8>)]
struct Counting;

fn wait<const TICKS: u32>() {}

// Mistake: it has no attribute.
#[schedule(wait::<3>)]
struct Plain;

fn main() {}
