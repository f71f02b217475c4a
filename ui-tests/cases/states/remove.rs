//! A state is removed

include!("../siege.rs");

fn play(world: &mut World<Siege>, turret: Entity<dyn Turret>) {
    _ = world.remove::<Idle>(turret);
}

fn main() {}
