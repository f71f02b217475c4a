//! `#[one_of]` has no name

include!("../siege.rs");

#[archetype]
trait Trap {
    #[one_of]
    fn idle(&self) -> Option<&Idle>;
    #[one_of(mode)]
    fn firing(&self) -> Option<&Firing>;
}

fn main() {}
