//! Nothing extends an abstract binding

include!("../space.rs");

#[archetype(abstract)]
trait Armed: Placed {}

#[system]
fn aim(_armed: Query<dyn Armed, &Position>) {}

#[manifest(archetypes(Ship, Wreck), systems(aim))]
struct Game;

fn main() {}
