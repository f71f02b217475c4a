//! The manifest does not list the archetype

include!("../space.rs");

#[manifest(archetypes(Ship))]
struct Game;

fn play(world: &mut World<Game>) {
    world
        .spawner::<dyn Wreck>()
        .spawn((Position(0.0), Scrap(1)));
}

fn main() {}
