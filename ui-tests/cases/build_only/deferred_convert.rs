//! A system's `convert` leaves a requirement unmet

include!("../space.rs");

#[each(dyn Ship)]
fn sink(ship: Entity<dyn Ship>, mut wrecks: Spawner<dyn Wreck>) {
    wrecks.convert(ship, ());
}

#[manifest(archetypes(Ship, Wreck), systems(sink))]
struct Game;

fn main() {
    _ = World::new(Game).tick();
}
