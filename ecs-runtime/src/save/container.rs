//! The file that holds a save or a commit: a header, then Snappy-compressed CBOR.

use std::io::Read;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::error::{Error, ErrorKind, Result};
use super::limits::{self, FILE_BYTES};
use super::value::{Input, from_cbor};

/// The version of the save format and of the folder format.
pub(crate) const FORMAT_VERSION: u32 = 2;

/// Snappy's best case is 64 bytes from 3.
pub(crate) const MAX_EXPANSION: usize = 22;

pub(crate) fn checksum(bytes: &[u8]) -> u64 {
    twox_hash::XxHash64::oneshot(0, bytes)
}

pub(crate) struct FileKind {
    magic: [u8; 8],
    name: &'static str,
}

pub(crate) const SAVE: FileKind = FileKind {
    magic: *b"ECS-SAVE",
    name: "a save",
};
pub(crate) const COMMIT: FileKind = FileKind {
    magic: *b"ECS-TICK",
    name: "a history's commit",
};

/// The magic, the version, the body's length and the body's checksum.
const HEADER_BYTES: u64 = 8 + 4 + 8 + 8;

pub(crate) fn encode(sort: &FileKind, content: &impl Serialize) -> Result<Vec<u8>> {
    let mut plain = Vec::new();
    ciborium::into_writer(content, &mut plain)
        .map_err(|error| Error::new(ErrorKind::Value, error))?;
    limits::check("the file", plain.len() as u64, FILE_BYTES)?;
    let body = snap::raw::Encoder::new().compress_vec(&plain);
    let body = body.map_err(|error| Error::new(ErrorKind::Limit, error))?;
    limits::check("the file", body.len() as u64, FILE_BYTES)?;
    let (length, sum) = (
        (body.len() as u64).to_le_bytes(),
        checksum(&body).to_le_bytes(),
    );
    Ok([
        &sort.magic[..],
        &FORMAT_VERSION.to_le_bytes(),
        &length,
        &sum,
        &body,
    ]
    .concat())
}

pub(crate) fn decode<T: DeserializeOwned>(sort: &FileKind, mut source: impl Read) -> Result<T> {
    let header = read_up_to(&mut source, HEADER_BYTES)?;
    if !sort.magic.starts_with(&header[..header.len().min(8)]) {
        return Err(Error::new(
            ErrorKind::Damaged,
            format_args!("this is not {}", sort.name),
        ));
    }
    if (header.len() as u64) < HEADER_BYTES {
        return Err(Error::new(
            ErrorKind::Damaged,
            "the file is truncated within its header",
        ));
    }
    let mut header = Input(&header[8..]);
    match u32::from_le_bytes(header.array()?) {
        0 => return Err(Error::damaged("there is no format version 0")),
        // Version 2 only adds fields that may be left out.
        1..=FORMAT_VERSION => {}
        newer => {
            let message = format!(
                "it has format version {newer}, and this program reads up to {FORMAT_VERSION}; \
                 open it with a newer ecs-runtime"
            );
            return Err(Error::new(ErrorKind::NewerFormat, message));
        }
    }
    let length = u64::from_le_bytes(header.array()?);
    limits::check("the file", length, FILE_BYTES)?;
    let body = read_up_to(&mut source, length + 1)?;
    verify(&body, length, u64::from_le_bytes(header.array()?))?;

    let plain_length = snap::raw::decompress_len(&body).map_err(Error::damaged)?;
    limits::check("the decompressed file", plain_length as u64, FILE_BYTES)?;
    if plain_length / MAX_EXPANSION > body.len() {
        return Err(Error::damaged("it claims more content than it can hold"));
    }
    let plain = snap::raw::Decoder::new()
        .decompress_vec(&body)
        .map_err(Error::damaged)?;
    from_cbor(&plain).map_err(|error| match error.kind() {
        ErrorKind::Contract => Error::damaged(error),
        _ => error,
    })
}

/// Memory grows with what is really there, whatever length a header claims.
pub(crate) fn read_up_to(source: impl Read, limit: u64) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    match source.take(limit).read_to_end(&mut bytes) {
        Ok(_) => Ok(bytes),
        Err(error) => Err(Error::from_io(error)),
    }
}

pub(crate) fn verify(bytes: &[u8], length: u64, sum: u64) -> Result<()> {
    if (bytes.len() as u64) < length {
        let message = format!(
            "the file is truncated: {} bytes are missing",
            length - bytes.len() as u64
        );
        return Err(Error::new(ErrorKind::Damaged, message));
    }
    match bytes.len() as u64 == length && checksum(bytes) == sum {
        true => Ok(()),
        false => Err(Error::damaged(
            "the file has changed since it was written (its checksum is wrong)",
        )),
    }
}
