//! A handle of the wrong archetype

include!("../space.rs");

fn tow(_wreck: Entity<dyn Wreck>) {}

fn play(ship: Entity<dyn Ship>) {
    tow(ship);
}

fn main() {}
