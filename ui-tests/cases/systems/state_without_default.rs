//! A system with state has no `Default`

include!("../space.rs");

struct Census(usize);

#[system]
impl Census {
    #[phase]
    fn count(&mut self, ships: Query<dyn Ship>) {
        self.0 = ships.count();
    }
}

#[manifest(archetypes(Ship, Wreck), systems(Census))]
struct Game;

fn main() {}
