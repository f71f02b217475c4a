//! `convert` is given a component twice

include!("../space.rs");

fn play(world: &mut World<Space>, ship: Entity<dyn Ship>) {
    _ = world
        .spawner::<dyn Wreck>()
        .convert(ship, (Scrap(1), Scrap(2)));
}

fn main() {}
