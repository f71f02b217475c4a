//! A state is required

include!("../siege.rs");

#[archetype]
trait Trap {
    #[one_of(mode)]
    fn idle(&self) -> &Idle;
    #[one_of(mode)]
    fn firing(&self) -> Option<&Firing>;
}

fn main() {}
