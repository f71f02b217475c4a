//! Changes one node of a CBOR or JSON document. Most changes to its bytes would stop at the parser.

use ciborium::Value;
use fastrand::Rng;
use libfuzzer_sys::fuzzer_mutate;

use crate::forge;

/// Words of the formats that a sample may lack.
const WORDS: &[&str] = &[
    "",
    "é\n\"",
    "../x",
    "Unit",
    "U8",
    "U64",
    "I128",
    "Char",
    "Text",
    "Bytes",
    "Cbor",
    "Wrapped",
    "WhenNone",
    "without",
    "write",
    "dead_optional",
];

/// A mutator for `fuzz_mutator!`.
pub fn cbor(data: &mut [u8], size: usize, max_size: usize, seed: u32) -> usize {
    let tree = ciborium::from_reader(&data[..size]).ok();
    let document = changed(tree, seed).map(|tree| forge::cbor(&tree));
    replace(data, size, max_size, document)
}

/// A mutator for `fuzz_mutator!`.
pub fn json(data: &mut [u8], size: usize, max_size: usize, seed: u32) -> usize {
    let tree = serde_json::from_slice(&data[..size]).ok();
    let document = changed(tree, seed).and_then(|tree| serde_json::to_vec(&tree).ok());
    replace(data, size, max_size, document)
}

/// With no document that fits, libFuzzer changes the bytes.
fn replace(data: &mut [u8], size: usize, max_size: usize, document: Option<Vec<u8>>) -> usize {
    let Some(document) = document.filter(|document| document.len() <= max_size) else {
        return fuzzer_mutate(data, size, max_size);
    };
    data[..document.len()].copy_from_slice(&document);
    document.len()
}

/// `None` one time in ten, so that the parser gets its share.
fn changed(tree: Option<Value>, seed: u32) -> Option<Value> {
    let rng = &mut Rng::with_seed(seed.into());
    let mut tree = tree.filter(|_| rng.u8(..10) > 0)?;
    let other = pick(&mut tree, rng).clone();
    match pick(&mut tree, rng) {
        node if rng.u8(..10) == 0 => *node = other,
        Value::Array(items) if items.is_empty() => items.push(other),
        Value::Array(items) => {
            let at = rng.usize(..items.len());
            match rng.u8(..3) {
                0 => drop(items.remove(at)),
                1 => items.push(items[at].clone()),
                _ => items.swap(0, at),
            }
        }
        Value::Bytes(bytes) => change_bytes(bytes, rng),
        Value::Bool(flag) => *flag ^= true,
        Value::Integer(number) => *number = near(u64::try_from(*number).unwrap_or(0), rng).into(),
        Value::Text(text) if !other.is_text() => *text = WORDS[rng.usize(..WORDS.len())].into(),
        node => *node = other,
    }
    Some(tree)
}

/// Walks down at random, most often to a leaf.
fn pick<'a>(node: &'a mut Value, rng: &mut Rng) -> &'a mut Value {
    let children = match node {
        Value::Array(items) if rng.u8(..8) > 0 => items.len(),
        Value::Map(entries) if rng.u8(..16) > 0 => entries.len(),
        _ => 0,
    };
    if children == 0 {
        return node;
    }
    match node {
        Value::Array(items) => pick(&mut items[rng.usize(..children)], rng),
        Value::Map(entries) => pick(&mut entries[rng.usize(..children)].1, rng),
        leaf => leaf,
    }
}

fn near(old: u64, rng: &mut Rng) -> u64 {
    match rng.u8(..6) {
        0 => old.wrapping_add(1),
        1 => old.wrapping_sub(1),
        2 => old ^ 1 << rng.u8(..64),
        3 => u64::MAX >> rng.u8(..64),
        _ => rng.u64(..8),
    }
}

fn change_bytes(bytes: &mut Vec<u8>, rng: &mut Rng) {
    let size = bytes.len();
    // A Parquet file is full of offsets, which hold only while nothing moves.
    if size > 0 && rng.u8(..4) > 0 {
        let at = rng.usize(..size);
        match rng.u8(..4) {
            0 => bytes[at] = rng.u8(..),
            1 => bytes[at..size.min(at + rng.usize(1..5))].fill(0xff),
            _ => bytes[at] ^= 1 << rng.u8(..8),
        }
        return;
    }
    bytes.resize(size + 16, 0);
    let size = fuzzer_mutate(bytes, size, size + 16);
    bytes.truncate(size);
}
