//! Makes saves and commits whose checksums are right, whatever they hold. The soundness tests and
//! the fuzz targets use this file too.

#![allow(dead_code)]

use ciborium::Value;

/// The magic and the version, which the body's length and checksum follow.
const PREFIX: usize = 12;
const HEADER: usize = PREFIX + 16;

pub fn checksum(bytes: &[u8]) -> u64 {
    twox_hash::XxHash64::oneshot(0, bytes)
}

/// The file with another body, and a header that vouches for it.
pub fn sealed(file: &[u8], body: &[u8]) -> Vec<u8> {
    let (length, sum) = (body.len() as u64, checksum(body));
    [
        &file[..PREFIX],
        &length.to_le_bytes(),
        &sum.to_le_bytes(),
        body,
    ]
    .concat()
}

/// The file's CBOR, decompressed.
pub fn content(file: &[u8]) -> Vec<u8> {
    let mut decoder = snap::raw::Decoder::new();
    decoder.decompress_vec(&file[HEADER..]).unwrap()
}

/// The file with other CBOR in it.
pub fn with_content(file: &[u8], content: &[u8]) -> Vec<u8> {
    let mut encoder = snap::raw::Encoder::new();
    sealed(file, &encoder.compress_vec(content).unwrap())
}

/// The file with its CBOR changed as bytes.
pub fn edited(file: &[u8], edit: impl FnOnce(&mut Vec<u8>)) -> Vec<u8> {
    let mut content = content(file);
    edit(&mut content);
    with_content(file, &content)
}

/// The file with its CBOR changed as a tree.
pub fn rewritten(file: &[u8], edit: impl FnOnce(&mut Value)) -> Vec<u8> {
    edited(file, |content| {
        let mut tree = ciborium::from_reader(&content[..]).unwrap();
        edit(&mut tree);
        *content = cbor(&tree);
    })
}

pub fn cbor(tree: &Value) -> Vec<u8> {
    let mut bytes = Vec::new();
    ciborium::into_writer(tree, &mut bytes).unwrap();
    bytes
}

/// The node at a path of keys and positions, such as `state.slots.free.0`.
pub fn find<'a>(tree: &'a mut Value, path: &str) -> Option<&'a mut Value> {
    path.split('.').try_fold(tree, |node, step| match node {
        Value::Array(items) => items.get_mut(step.parse::<usize>().ok()?),
        Value::Map(entries) => entries
            .iter_mut()
            .find_map(|(key, value)| (key.as_text() == Some(step)).then_some(value)),
        _ => None,
    })
}

/// Replaces the node at the path, which must exist.
#[track_caller]
pub fn set(tree: &mut Value, path: &str, value: impl Into<Value>) {
    *find(tree, path).expect(path) = value.into();
}
