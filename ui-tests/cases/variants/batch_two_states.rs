//! A batch gives two states

include!("../siege.rs");

fn play(world: &mut World<Siege>) {
    world.spawner::<dyn Turret>().spawn_batch([(Heat(0), Idle, Aiming)]);
}

fn main() {}
