//! An optional component is given twice

include!("../space.rs");

fn play(world: &mut World<Space>) {
    let ship = (Position(0.0), Velocity(0.0), Hull(9), Frozen);
    world.spawner::<dyn Ship>().spawn((ship, Some(Frozen)));
}

fn main() {}
