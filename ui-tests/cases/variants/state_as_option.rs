//! A spawn gives its state as an `Option`

include!("../siege.rs");

fn play(world: &mut World<Siege>) {
    world.spawner::<dyn Turret>().spawn((Heat(0), Some(Idle)));
}

fn main() {}
