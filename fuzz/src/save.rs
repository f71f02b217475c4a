//! Saves. An input is a save's CBOR, which gets its compression and its header here.

use ecs_runtime::Manifest;
use ecs_runtime::history::Saved;
use ecs_runtime::prelude::*;

use crate::space::Space;
use crate::zoo::{self, Zoo};
use crate::{forge, seed};

const SAMPLE: &[u8] = include_bytes!("../../ecs-runtime/tests/history/version-1/space.save");

pub fn write_seeds() {
    seed("save", "space", &forge::content(SAMPLE));
    let mut zoo = World::new(Zoo);
    (0..2).for_each(|_| drop(zoo.tick().unwrap()));
    seed("save", "zoo", &forge::content(&bytes_of(&zoo)));
}

pub fn run(input: &[u8]) {
    let file = forge::with_content(SAMPLE, input);
    match zoo::is_in(input) {
        true => load::<Zoo>(&file),
        false => load::<Space>(&file),
    }
}

fn load<M: Saved>(file: &[u8]) {
    if let Ok(mut world) = World::<M>::load_from(file) {
        // What loads must be fit to save and load again.
        World::<M>::load_from(&bytes_of(&world)[..]).unwrap();
        go_on(&mut world);
    }
}

/// Uses a loaded world. The systems of both worlds spawn, despawn and read messages.
pub fn go_on<M: Manifest>(world: &mut World<M>) {
    world.tick().unwrap();
    let all: Vec<_> = world.query::<AnyArchetype, Entity>().iter().collect();
    for &entity in all.iter().step_by(2) {
        world.despawn(entity).unwrap();
    }
    world.tick().unwrap();
}

fn bytes_of<M: Saved>(world: &World<M>) -> Vec<u8> {
    let mut bytes = Vec::new();
    world.save_to(&mut bytes).unwrap();
    bytes
}
