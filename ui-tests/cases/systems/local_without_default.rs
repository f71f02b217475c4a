//! A `Local` has no `Default`

include!("../space.rs");

struct Count(usize);

#[system]
fn count(_count: Local<Count>) {}

#[manifest(archetypes(Ship, Wreck), systems(count))]
struct Game;

fn main() {}
