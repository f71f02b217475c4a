//! A group has one state

include!("../siege.rs");

#[archetype]
trait Trap {
    #[one_of(mode)]
    fn idle(&self) -> Option<&Idle>;
}

fn main() {}
