//! A spawn gives no state

include!("../siege.rs");

fn play(world: &mut World<Siege>) {
    world.spawner::<dyn Turret>().spawn(Heat(0));
}

fn main() {}
