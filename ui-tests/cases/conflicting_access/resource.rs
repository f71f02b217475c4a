//! A resource

include!("../space.rs");

#[system]
fn tally(_old: Res<Score>, _new: ResMut<Score>) {}

#[manifest(archetypes(Ship, Wreck), systems(tally))]
struct Game {
    score: Score,
}

fn main() {}
