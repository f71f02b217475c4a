//! A group's name is misspelt

include!("../siege.rs");

#[archetype]
trait Trap {
    #[one_of(mode)]
    fn idle(&self) -> Option<&Idle>;
    #[one_of(mood)]
    fn firing(&self) -> Option<&Firing>;
}

fn main() {}
