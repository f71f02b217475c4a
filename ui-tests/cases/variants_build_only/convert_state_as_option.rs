//! `convert` gives its state as an `Option`

include!("../siege.rs");

fn main() {
    let mut world = World::new(Siege);
    let creep = world.spawner::<dyn Creep>().spawn(Cell(0));
    _ = world.spawner::<dyn Turret>().convert(creep, (Heat(0), Some(Idle)));
}
