//! `convert` is given an undeclared component

include!("../space.rs");

fn play(world: &mut World<Space>, ship: Entity<dyn Ship>) {
    _ = world
        .spawner::<dyn Wreck>()
        .convert(ship, (Scrap(1), Frozen));
}

fn main() {}
