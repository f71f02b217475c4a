//! Saves. An input is a save's CBOR, which gets its compression and its header here.

use ecs_runtime::Manifest;
use ecs_runtime::history::Saved;
use ecs_runtime::prelude::*;

use crate::colony::Colony;
use crate::space::Space;
use crate::zoo::{self, Zoo};
use crate::{forge, seed};

const SAMPLE: &[u8] = include_bytes!("../../ecs-runtime/tests/history/version-1/space.save");
const COLONY: &[u8] = include_bytes!("../../ecs-runtime/tests/history/version-2/colony.save");

pub fn write_seeds() {
    seed("save", "space", &forge::content(SAMPLE));
    seed("save", "colony", &forge::content(COLONY));
    let mut zoo = World::new(Zoo);
    (0..2).for_each(|_| drop(zoo.tick().unwrap()));
    seed("save", "zoo", &forge::content(&bytes_of(&zoo)));
}

pub fn run(input: &[u8]) {
    // The versions differ in their blocks, and each gets half of the inputs.
    let file = forge::with_content([SAMPLE, COLONY][input.len() % 2], input);
    if zoo::is_in(input) {
        load::<Zoo>(&file);
    } else if input.windows(8).any(|word| word == b"sleeping") {
        // Only the colony has a component of that name.
        load::<Colony>(&file);
    } else {
        load::<Space>(&file);
    }
}

fn load<M: Saved>(file: &[u8]) {
    if let Ok(mut world) = World::<M>::load_from(file) {
        // What loads must be fit to save and load again.
        World::<M>::load_from(&bytes_of(&world)[..]).unwrap();
        go_on(&mut world);
    }
}

/// Uses a loaded world. The systems of each world spawn, despawn and read messages or logs.
pub fn go_on<M: Manifest>(world: &mut World<M>) {
    world.tick().unwrap();
    let all: Vec<_> = world.query::<AnyArchetype, Entity>().iter().collect();
    for &entity in all.iter().step_by(2) {
        // It may have gone with the target of a relation.
        if world.contains(entity) {
            world.despawn(entity).unwrap();
        }
    }
    world.tick().unwrap();
}

fn bytes_of<M: Saved>(world: &World<M>) -> Vec<u8> {
    let mut bytes = Vec::new();
    world.save_to(&mut bytes).unwrap();
    bytes
}
