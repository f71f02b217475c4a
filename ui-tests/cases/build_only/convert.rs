//! `convert` leaves a requirement unmet

include!("../space.rs");

fn main() {
    let mut world = World::new(Space);
    let ship = (Position(0.0), Velocity(0.0), Hull(0));
    let ship = world.spawner::<dyn Ship>().spawn(ship);
    _ = world.spawner::<dyn Wreck>().convert(ship, ());
}
