//! `#[one_of]` is on the trait

include!("../siege.rs");

#[archetype]
#[one_of(Idle, Firing)]
trait Trap {
    fn idle(&self) -> Option<&Idle>;
    fn firing(&self) -> Option<&Firing>;
}

fn main() {}
