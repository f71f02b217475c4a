//! A world with the sorts of value that the committed samples lack.

use std::collections::BTreeMap;

use ecs_runtime::history::Kept;
use ecs_runtime::prelude::*;
use serde::{Deserialize, Serialize};

#[derive(Component, Serialize, Deserialize, Default)]
#[component(tracked)]
pub struct Body {
    mark: char,
    mass: (i128, f64),
    diet: BTreeMap<String, Vec<i16>>,
    tamed: Option<Option<bool>>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    tricks: Vec<Result<(), u8>>,
}

/// Recursive, and so stored as CBOR.
#[derive(Component, Serialize, Deserialize)]
#[component(sparse)]
pub struct Pedigree(Vec<Pedigree>);

#[derive(Component, Default)]
#[history(transient)]
#[repr(align(128))]
pub struct Scent;

#[derive(Message, Serialize, Deserialize)]
pub struct Call {
    #[serde(default, skip_serializing_if = "String::is_empty")]
    words: String,
}

#[archetype]
pub trait Animal {
    fn body(&self) -> &Body;
    fn pedigree(&self) -> Option<&Pedigree>;
    fn scent(&self) -> Option<&Scent>;
}

#[system]
fn listen(mut calls: MessageReader<Call>, mut heard: Kept<Vec<String>>) {
    *heard = calls.read().map(|call| call.words.clone()).collect();
}

#[system]
fn breed(
    all: Query<dyn Animal, Entity>,
    mut animals: Spawner<dyn Animal>,
    mut calls: MessageWriter<Call>,
    mut commands: Commands,
) {
    if let Some(first) = all.iter().next() {
        commands.despawn(first);
    }
    let body = Body {
        mark: 'é',
        mass: (-1, 0.5),
        diet: [("hay".into(), vec![1, 2])].into(),
        tamed: Some(None),
        tricks: vec![Ok(()), Err(3)],
    };
    animals.spawn((body, Pedigree(vec![Pedigree(Vec::new())])));
    animals.spawn((Body::default(), Scent));
    calls.write(Call {
        words: "moo".into(),
    });
}

#[manifest(archetypes(Animal), systems(listen, breed))]
pub struct Zoo;

/// Whether an input descends from a seed of this world, and not from a committed sample.
pub fn is_in(input: &[u8]) -> bool {
    input.windows(6).any(|word| word == b"animal")
}
