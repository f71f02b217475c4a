//! The archetype is generic

include!("../space.rs");

#[archetype]
trait Carrier<Load> {
    fn load(&self) -> &Load;
}

#[system]
fn unload(_carriers: Query<dyn Carrier<Scrap>, &Scrap>) {}

#[manifest(archetypes(Carrier<Scrap>), systems(unload))]
struct Game;

fn main() {}
