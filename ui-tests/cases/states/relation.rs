//! A relation is a state

include!("../siege.rs");

#[archetype]
trait Trap {
    #[one_of(mode)]
    fn idle(&self) -> Option<&Idle>;
    #[one_of(mode)]
    fn target(&self) -> Option<&Target>;
}

fn main() {}
