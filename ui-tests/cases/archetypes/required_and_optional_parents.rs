//! Two parents disagree on whether a component is required

include!("../space.rs");

#[archetype(abstract)]
trait Ghost {
    fn last_seen(&self) -> Option<&Position>;
}

#[archetype]
trait GhostShip: Ship + Ghost {}

fn main() {}
