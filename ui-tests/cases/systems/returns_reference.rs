//! The system returns a reference

include!("../space.rs");

#[each(dyn Ship)]
fn inspect(hull: &Hull) -> &u32 {
    &hull.0
}

#[manifest(archetypes(Ship, Wreck), systems(inspect))]
struct Game;

fn main() {}
