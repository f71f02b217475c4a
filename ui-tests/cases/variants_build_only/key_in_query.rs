//! The host's query writes an indexed component

include!("../siege.rs");

fn main() {
    let mut world = World::new(Siege);
    _ = world.query_mut::<dyn Creep, &mut Cell>();
}
