//! A system with state is generic

include!("../space.rs");

#[derive(Default)]
struct Census<T>(T);

#[system]
impl<T> Census<T> {
    #[phase]
    fn count(&mut self, _ships: Query<dyn Ship>) {}
}

#[manifest(archetypes(Ship), systems(Census<u8>))]
struct Game;

fn main() {}
