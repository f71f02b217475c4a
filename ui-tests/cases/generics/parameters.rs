//! A generic system takes what a plain one could not

include!("../space.rs");

// Mistake: no parameter at all.
#[system]
fn gather<T>(_all: Vec<T>) {}

// Mistake: the threads would share it.
#[each(AnyArchetype, partitioned)]
fn expire<T: Component>(_value: &mut T, _commands: Commands) {}

// Mistake: a schedule could not name the type.
#[system]
fn report(_score: Res<impl Resource>) {}

fn main() {}
