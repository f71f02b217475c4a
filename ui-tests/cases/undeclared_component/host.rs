//! A query of the host demands an undeclared component

include!("../space.rs");

fn count(world: &World<Space>) -> usize {
    world.query::<dyn Ship, &Scrap>().count()
}

fn main() {}
