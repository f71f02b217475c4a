//! `descendants` of a relation that is not acyclic

include!("../siege.rs");

fn play(world: &mut World<Siege>, creep: Entity<dyn Creep>) {
    _ = world.lookup::<dyn Turret, Target>().descendants(&creep);
}

fn main() {}
