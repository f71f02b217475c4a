//! A member has `#[one_of]` twice

include!("../siege.rs");

#[archetype]
trait Trap {
    #[one_of(mode)]
    #[one_of(shift)]
    fn idle(&self) -> Option<&Idle>;
    #[one_of(mode)]
    fn firing(&self) -> Option<&Firing>;
}

fn main() {}
