//! A method with a body has `#[one_of]`

include!("../siege.rs");

#[archetype]
trait Trap {
    #[one_of(mode)]
    fn idle(&self) -> Option<&Idle> {
        None
    }
    #[one_of(mode)]
    fn firing(&self) -> Option<&Firing>;
}

fn main() {}
