//! Values that describe themselves, as CBOR (RFC 8949), for types with no fixed shape.
//!
//! The `ciborium` crate wrote these in version 1, and all that it wrote is read here. It cannot
//! serve, because it is never human-readable, has one null, quiets signalling NaNs, rounds numbers,
//! and recurses without a limit when it writes.

mod read;
mod token;
mod write;

use serde::Serialize;
use serde::de::DeserializeOwned;

use self::token::HUMAN_READABLE;
pub(super) use self::token::malformed;
use self::write::Style;
use super::{Source, outline, push_made, put_bytes, read_exactly, unloadable};
use crate::save::error::{Error, ErrorKind, Result};

/// Appends the value in the first style from which it loads.
pub(super) fn pack<T: Serialize + DeserializeOwned>(value: &T, out: &mut Vec<u8>) -> Result<()> {
    let bytes = checked(value, Style::Readable).or_else(|error| {
        let other = checked(value, Style::Compact).or_else(|_| checked(value, Style::Json));
        other.map_err(|_| error)
    })?;
    put_bytes(out, &bytes)
}

fn checked<T: Serialize + DeserializeOwned>(value: &T, style: Style) -> Result<Vec<u8>> {
    let bytes = write::write(value, style).map_err(|error| Error::new(ErrorKind::Value, error))?;
    let mut loaded = Vec::<T>::new();
    let source = unpack(&bytes, &mut loaded).map_err(unloadable)?;
    // A type that says what it wants gets just what it wrote. One that does not may be mistaken.
    if !source.untyped.is_used && style != Style::Json {
        return Ok(bytes);
    }
    let outline = |value| outline::of::<T>(value, source.is_human_readable);
    let (before, after) = (outline(value)?, outline(&loaded[0])?);
    match style {
        Style::Json if before.is_same(&after) => Ok(bytes),
        Style::Readable | Style::Compact if before.agrees(&after) => Ok(bytes),
        _ => Err(Error::new(
            ErrorKind::Value,
            "it would load as a different value; if it has an `untagged` enum, an earlier variant \
             accepts this one's data, so reorder the variants or give them a tag",
        )),
    }
}

/// Reads one value, and appends it.
pub(super) fn unpack<'de, T: Serialize + DeserializeOwned>(
    bytes: &'de [u8],
    out: &mut Vec<T>,
) -> Result<Source<'de>> {
    let rest = bytes.strip_prefix(&HUMAN_READABLE);
    let read = |source: &mut Source<'de>, out: &mut Vec<T>| {
        push_made(out, || T::deserialize(read::Reader::new(source)))
    };
    let source = read_exactly(rest.unwrap_or(bytes), rest.is_some(), out, read)?;
    source.input.finish().map(|()| source)
}
