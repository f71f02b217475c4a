//! An heir adds two states to a group

include!("../siege.rs");

#[derive(Component)]
struct Jammed;

#[archetype]
trait Cannon: Turret {
    #[one_of(mode)]
    fn jammed(&self) -> Option<&Jammed>;
    #[one_of(mode)]
    fn cell(&self) -> Option<&Cell>;
}

fn main() {}
