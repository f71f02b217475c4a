//! A world of the values that version 1 stored in another way than today. Its sample, in
//! `version-1-values`, is this world at tick 0.

use std::collections::BTreeMap;
use std::net::IpAddr;

use ciborium::Value;
use ciborium::tag::Required;
use ecs_runtime::prelude::*;
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize, Debug, PartialEq, Clone, Copy)]
pub enum Block {
    Air,
    Rock,
}

/// It had a column for each item.
#[derive(Component, Serialize, Deserialize, Debug, PartialEq)]
pub struct Heights(pub [[u8; 17]; 16]);

/// It needed so many samples that it was CBOR.
#[derive(Component, Serialize, Deserialize, Debug, PartialEq)]
pub struct Blocks(pub [[[Block; 32]; 16]; 17]);

#[derive(Component, Serialize, Deserialize, Debug, PartialEq)]
pub struct Label {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    name: Option<String>,
}

#[derive(Serialize, Deserialize, Debug, PartialEq)]
#[serde(tag = "kind")]
enum Tagged {
    Sized {
        size: f64,
        ratio: f32,
        rest: Option<u8>,
    },
}

/// What `ciborium` wrote: short floats, big integers, tags, maps with no count, and compact forms.
#[derive(Component, Serialize, Deserialize, Debug, PartialEq)]
pub struct Loose {
    floats: Vec<f64>,
    integers: (u128, i128, i128),
    address: IpAddr,
    tags: (Required<u8, 1000>, Value),
    tagged: Tagged,
    #[serde(flatten)]
    rest: BTreeMap<String, char>,
}

#[archetype]
pub trait Chunk {
    fn heights(&self) -> &Heights;
    fn blocks(&self) -> &Blocks;
    fn label(&self) -> &Label;
    fn loose(&self) -> &Loose;
}

#[manifest(archetypes(Chunk))]
pub struct Land;

pub fn world() -> World<Land> {
    let mut world = World::new(Land);
    for name in [None, Some("home".into())] {
        let mut blocks = Blocks([[[Block::Air; 32]; 16]; 17]);
        blocks.0[16][3][31] = Block::Rock;
        let heights = std::array::from_fn(|x| std::array::from_fn(|y| (x * y) as u8));
        let loose = Loose {
            floats: vec![
                1.5,
                -0.0,
                2.0_f64.powi(-24),
                65504.0,
                f64::INFINITY,
                1e10,
                0.1,
            ],
            integers: (u128::MAX, i128::MIN, -(1 << 64)),
            address: [10, 0, 0, 1].into(),
            tags: (Required(7), Value::Tag(99, Box::new(Value::Null))),
            tagged: Tagged::Sized {
                size: 0.1,
                ratio: 0.1,
                rest: None,
            },
            rest: [("é".into(), '🚀')].into(),
        };
        let parts = (Heights(heights), blocks, Label { name }, loose);
        world.spawner::<dyn Chunk>().spawn(parts);
    }
    world
}

pub fn describe(world: &World<Land>) -> String {
    let rows = world.query::<dyn Chunk, (&Heights, &Blocks, &Label, &Loose)>();
    format!("{:?}", Vec::from_iter(rows.iter()))
}
