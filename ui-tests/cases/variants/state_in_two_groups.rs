//! A component is a state of two groups

include!("../siege.rs");

#[archetype]
trait Trap {
    #[one_of(mode)]
    fn idle(&self) -> Option<&Idle>;
    #[one_of(mode)]
    fn aiming(&self) -> Option<&Aiming>;
    #[one_of(shift)]
    fn resting(&self) -> Option<&Idle>;
    #[one_of(shift)]
    fn firing(&self) -> Option<&Firing>;
}

fn main() {}
