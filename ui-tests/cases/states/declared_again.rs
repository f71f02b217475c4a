//! An heir declares a state again

include!("../siege.rs");

#[archetype]
trait Cannon: Turret {
    fn resting(&self) -> &Idle;
}

fn main() {}
