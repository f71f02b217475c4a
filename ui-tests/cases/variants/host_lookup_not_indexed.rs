//! The host looks up by a component that is not indexed

include!("../siege.rs");

fn play(world: &mut World<Siege>) {
    world.lookup::<dyn Turret, Heat>();
}

fn main() {}
