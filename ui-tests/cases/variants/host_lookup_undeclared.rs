//! The host looks up by a component that is not declared

include!("../siege.rs");

fn play(world: &mut World<Siege>) {
    world.lookup::<dyn Turret, Cell>();
}

fn main() {}
