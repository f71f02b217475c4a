//! A spawn gives a state, and an `Option` of another

include!("../siege.rs");

fn play(world: &mut World<Siege>) {
    world.spawner::<dyn Turret>().spawn((Heat(0), Idle, Some(Aiming)));
}

fn main() {}
