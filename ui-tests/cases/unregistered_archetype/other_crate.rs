//! The system is in a schedule of another crate

use ecs_runtime::prelude::*;
use ui_tests::*;

#[manifest(archetypes(Ship), systems(Scoring))]
struct Game {
    score: Score,
}

fn main() {}
