//! An upcast to an archetype that is no ancestor

include!("../space.rs");

fn sink(ship: Entity<dyn Ship>) -> Entity<dyn Wreck> {
    ship.upcast()
}

fn main() {}
