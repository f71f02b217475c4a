//! The host writes an indexed component in place

include!("../siege.rs");

fn main() {
    let mut world = World::new(Siege);
    let creep = world.spawner::<dyn Creep>().spawn(Cell(0));
    _ = world.get_mut::<Cell>(creep);
}
