//! Makes saves and commits whose checksums are right, whatever they hold. The soundness tests and
//! the fuzz targets use this file too.

#![allow(dead_code)]

use ciborium::Value;

/// The magic and the version, which a length follows.
const PREFIX: usize = 12;
const HEADER: usize = PREFIX + 8;

/// The length and the checksum that a block starts with.
const BLOCK_HEAD: usize = 4 + 8;
const BLOCK_CONTENT: usize = 64 << 10;

pub fn checksum(bytes: &[u8]) -> u64 {
    twox_hash::XxHash64::oneshot(0, bytes)
}

fn is_version_1(file: &[u8]) -> bool {
    file[8] == 1
}

/// A file of the same sort in version 1, with this body and a header that vouches for it.
pub fn sealed(file: &[u8], body: &[u8]) -> Vec<u8> {
    let (length, sum) = (body.len() as u64, checksum(body));
    [
        &file[..8],
        &1_u32.to_le_bytes(),
        &length.to_le_bytes(),
        &sum.to_le_bytes(),
        body,
    ]
    .concat()
}

/// The header and the blocks of a file of version 2.
pub fn blocks(file: &[u8]) -> (&[u8], Vec<&[u8]>) {
    let (header, mut rest) = file.split_at(HEADER);
    let blocks = std::iter::from_fn(|| {
        let length = u32::from_le_bytes(*rest.first_chunk()?) as usize;
        rest.split_off(..BLOCK_HEAD + length)
    });
    (header, blocks.collect())
}

/// The file's CBOR, decompressed.
pub fn content(file: &[u8]) -> Vec<u8> {
    let plain = |body: &[u8]| snap::raw::Decoder::new().decompress_vec(body).unwrap();
    if is_version_1(file) {
        return plain(&file[HEADER + 8..]);
    }
    let blocks = blocks(file).1.into_iter();
    blocks
        .flat_map(|block| plain(&block[BLOCK_HEAD..]))
        .collect()
}

/// The file with other CBOR in it, in the same version.
pub fn with_content(file: &[u8], content: &[u8]) -> Vec<u8> {
    let compressed = |plain| snap::raw::Encoder::new().compress_vec(plain).unwrap();
    if is_version_1(file) {
        return sealed(file, &compressed(content));
    }
    let mut sum = content.len() as u64;
    let mut forged = [&file[..PREFIX], &sum.to_le_bytes()].concat();
    for body in content.chunks(BLOCK_CONTENT).map(compressed) {
        sum = twox_hash::XxHash64::oneshot(sum, &body);
        forged.extend((body.len() as u32).to_le_bytes());
        forged.extend(sum.to_le_bytes());
        forged.extend(body);
    }
    forged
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
