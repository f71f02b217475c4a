//! An heir repeats a group

include!("../siege.rs");

#[archetype]
trait Cannon: Turret {
    #[one_of(mode)]
    fn resting(&self) -> Option<&Idle>;
    #[one_of(mode)]
    fn turning(&self) -> Option<&Aiming>;
}

fn main() {}
