//! A batch gives no state

include!("../siege.rs");

fn play(world: &mut World<Siege>) {
    world.spawner::<dyn Turret>().spawn_batch([Heat(0)]);
}

fn main() {}
