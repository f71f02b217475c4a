//! The world cannot satisfy a system of a library's schedule

use ecs_runtime::prelude::*;
use ui_tests::{Scoring, Wreck};

#[manifest(archetypes(Wreck), systems(Scoring))]
struct Game;

fn main() {}
