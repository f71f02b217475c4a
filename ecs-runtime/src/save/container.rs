//! The file that holds a save or a commit: a header, then CBOR in compressed blocks.

use std::io::{self, Read, Write};

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::blocks::{BlockReader, BlockWriter};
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

/// The magic, the version and a length.
const HEADER_BYTES: u64 = 8 + 4 + 8;

/// Writes one of the format's own types.
pub(super) fn put_cbor<T: Serialize + ?Sized>(value: &T, sink: &mut impl Write) -> io::Result<()> {
    ciborium::into_writer(value, sink).map_err(|error| match error {
        ciborium::ser::Error::Io(error) => error,
        ciborium::ser::Error::Value(message) => io::Error::other(message),
    })
}

/// What a file holds.
pub(crate) trait Content {
    fn write(&self, sink: &mut impl Write) -> io::Result<()>;

    /// Counts what `write` would write.
    fn measure(&self, length: &mut Length) -> io::Result<()> {
        self.write(length)
    }
}

impl<T: Serialize> Content for T {
    fn write(&self, sink: &mut impl Write) -> io::Result<()> {
        put_cbor(self, sink)
    }
}

/// A file that is within the limit, and is encoded as it is written.
pub(crate) struct Encoded<'a, T> {
    sort: &'a FileKind,
    content: &'a T,
    length: u64,
}

impl<'a, T: Content> Encoded<'a, T> {
    pub fn new(sort: &'a FileKind, content: &'a T) -> Result<Self> {
        let mut length = Length(0);
        content
            .measure(&mut length)
            .map_err(|error| Error::new(ErrorKind::Value, error))?;
        limits::check("the file", length.0, FILE_BYTES)?;
        Ok(Self {
            sort,
            content,
            length: length.0,
        })
    }

    pub fn write_to(&self, sink: &mut dyn Write) -> io::Result<()> {
        let (version, length) = (FORMAT_VERSION.to_le_bytes(), self.length.to_le_bytes());
        sink.write_all(&[&self.sort.magic[..], &version, &length].concat())?;
        let mut blocks = BlockWriter::new(sink, self.length);
        self.content.write(&mut blocks)?;
        blocks.finish()
    }
}

/// Counts what is written.
pub(crate) struct Length(pub u64);

impl Write for Length {
    #[inline]
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0 += bytes.len() as u64;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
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
        return Err(short_header());
    }
    let mut header = Input(&header[8..]);
    let version = u32::from_le_bytes(header.array()?);
    match version {
        0 => return Err(Error::damaged("there is no format version 0")),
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
    // The content of version 2 only adds fields that may be left out.
    let content = if version == 1 {
        from_cbor(&mut &read_one_block(source, length)?[..])
    } else {
        let mut blocks = BlockReader::new(source, length);
        let content = from_cbor(&mut blocks);
        blocks.finish().and(content)
    };
    content.map_err(|error| match error.kind() {
        ErrorKind::Contract => Error::damaged(error),
        _ => error,
    })
}

/// The content of version 1, which is a checksum and then one block of this length.
fn read_one_block(source: impl Read, length: u64) -> Result<Vec<u8>> {
    let rest = read_up_to(source, 8 + length + 1)?;
    let (sum, body) = rest.split_first_chunk().ok_or_else(short_header)?;
    verify(body, length, u64::from_le_bytes(*sum))?;

    let plain_length = snap::raw::decompress_len(body).map_err(Error::damaged)?;
    limits::check("the decompressed file", plain_length as u64, FILE_BYTES)?;
    if plain_length / MAX_EXPANSION > body.len() {
        return Err(Error::damaged("it claims more content than it can hold"));
    }
    let plain = snap::raw::Decoder::new().decompress_vec(body);
    plain.map_err(Error::damaged)
}

fn short_header() -> Error {
    Error::new(
        ErrorKind::Damaged,
        "the file is truncated within its header",
    )
}

pub(super) fn changed() -> Error {
    Error::damaged("the file has changed since it was written (its checksum is wrong)")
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
        false => Err(changed()),
    }
}
