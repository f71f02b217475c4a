//! A spawn gives two states

include!("../siege.rs");

fn play(world: &mut World<Siege>) {
    world.spawner::<dyn Turret>().spawn((Heat(0), Idle, Aiming));
}

fn main() {}
