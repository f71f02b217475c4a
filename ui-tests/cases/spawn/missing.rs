//! A required component is missing

include!("../space.rs");

fn play(world: &mut World<Space>) {
    world.spawner::<dyn Ship>().spawn((Position(0.0), Hull(9)));
}

fn main() {}
