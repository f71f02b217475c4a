//! An heir adds to a group

include!("../siege.rs");

#[derive(Component)]
struct Jammed;

#[archetype]
trait Cannon: Turret {
    #[one_of(mode)]
    fn jammed(&self) -> Option<&Jammed>;
}

fn main() {}
