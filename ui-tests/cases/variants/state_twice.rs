//! A group has a state twice

include!("../siege.rs");

#[archetype]
trait Trap {
    #[one_of(mode)]
    fn idle(&self) -> Option<&Idle>;
    #[one_of(mode)]
    fn resting(&self) -> Option<&Idle>;
}

fn main() {}
