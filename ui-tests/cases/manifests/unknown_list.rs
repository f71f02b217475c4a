//! A list has an unknown name

include!("../space.rs");

#[manifest(archetype(Ship), schedules(Scoring))]
struct Game;

fn play(world: &mut World<Game>) {
    world.spawner::<dyn Ship>();
    _ = world.run::<Scoring>();
}

fn main() {}
