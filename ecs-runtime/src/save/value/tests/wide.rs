//! The work of finding a shape, and the shape's size, follow the size of the data.

use std::cell::Cell;

use serde::{Deserialize, Deserializer, Serialize};

use super::{Form, Serde, Shape, packed};

thread_local! {
    static MADE: Cell<usize> = const { Cell::new(0) };
}

#[derive(Serialize, Clone, Copy, Debug, PartialEq)]
struct Counted<T>(T);

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Counted<T> {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        MADE.set(MADE.get() + 1);
        T::deserialize(from).map(Self)
    }
}

#[derive(Serialize, Deserialize, Clone, Copy, Debug, PartialEq)]
enum Block {
    Air,
    Soil,
    Rock,
    Water { depth: u8, flow: Result<u8, bool> },
}

/// It has many variants, counting those inside others.
type Voxel = Counted<Result<Result<Block, Block>, Result<Block, (u8, u8)>>>;

fn made_by(job: fn() -> Form) -> usize {
    MADE.set(0);
    job();
    MADE.get()
}

#[test]
#[cfg_attr(miri, ignore = "slow")]
fn a_chunk_is_built_a_few_times_and_only_for_its_first_save() {
    type Chunk = [[[Voxel; 16]; 16]; 16];
    let made = made_by(Form::of::<Chunk>);
    assert!((4096..8 * 4096).contains(&made), "{made}");
    assert_eq!(made_by(Form::of::<Chunk>), 0);

    let mut expected = Shape::clone(&Form::find::<Voxel>().shape);
    for _ in 0..3 {
        expected = Shape::Array(Box::new(expected), 16);
    }
    assert_eq!(*Form::of::<Chunk>().shape, expected);
}

#[test]
#[cfg_attr(miri, ignore = "slow")]
fn short_dimensions_do_not_multiply_the_samples() {
    let small = made_by(Form::find::<[[Voxel; 4]; 4]>);
    let large = made_by(Form::find::<[[[[Voxel; 4]; 4]; 4]; 4]>);
    assert!(large <= 16 * small, "{small} and {large}");
}

fn shape_of<T: Serde>() -> Shape {
    Shape::clone(&Form::find::<T>().shape)
}

#[test]
#[cfg_attr(miri, ignore = "slow")]
fn only_an_array_past_256_columns_is_a_list() {
    let tuple = |item, count| Shape::Tuple(vec![item; count]);
    let array = |item, count| Shape::Array(Box::new(item), count);
    assert_eq!(
        shape_of::<[[f32; 16]; 16]>(),
        tuple(tuple(Shape::F32, 16), 16)
    );
    assert_eq!(
        shape_of::<[[f32; 16]; 17]>(),
        array(array(Shape::F32, 16), 17)
    );
    assert_eq!(shape_of::<[Block; 9]>(), tuple(shape_of::<Block>(), 9));

    // A long tuple of unlike items is no array.
    type Mixed = (
        Block,
        Block,
        Block,
        Block,
        Block,
        Block,
        Block,
        Result<u8, u8>,
    );
    let mut items = vec![shape_of::<Block>(); 7];
    items.push(shape_of::<Result<u8, u8>>());
    assert_eq!(shape_of::<Mixed>(), Shape::Tuple(items));

    let mut blocks = [[Block::Soil; 16]; 17];
    blocks[16][15] = Block::Water {
        depth: 3,
        flow: Err(true),
    };
    assert_eq!(
        packed(&blocks)
            .unwrap()
            .load::<[[Block; 16]; 17]>()
            .unwrap(),
        blocks
    );
}
