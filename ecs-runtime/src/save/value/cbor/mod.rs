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
use super::pack::put_counted;
use super::{Buffer, Source, outline, push_made, read_exactly, unloadable};
use crate::save::error::{Error, ErrorKind, Result};

/// Appends the value in the first style from which it loads.
pub(super) fn pack<T: Serialize + DeserializeOwned>(value: &T, out: &mut Buffer) -> Result<()> {
    let mut readable = write::write(value, Style::Readable, Buffer::draft(0));
    if let Ok(draft) = &readable {
        let size = 4 + draft.size();
        if !out.is_whole() {
            out.count(size);
            return Ok(());
        } else if !out.admit(size) {
            return Ok(());
        } else if !draft.is_whole() {
            readable = write::write(value, Style::Readable, draft.enlarged()?);
        }
    }
    let (bytes, _) = checked(value, Style::Readable, readable).or_else(|error| {
        let other = match in_style(value, Style::Compact) {
            Ok(compact) if !looks_different(value, &compact.1[0]) => Ok(compact),
            compact => in_style(value, Style::Json).or(compact),
        };
        other.map_err(|_| error)
    })?;
    put_counted(out, &bytes)
}

fn looks_different<T: Serialize>(one: &T, other: &T) -> bool {
    outline::digest(one) != outline::digest(other)
}

/// Whether a readable style keeps something of the value that `loaded` has lost. A field with
/// `skip_deserializing` is lost in every form.
pub(super) fn keeps_more<T: Serialize + DeserializeOwned>(value: &T, loaded: &T) -> bool {
    looks_different(value, loaded)
        && in_style(value, Style::Readable)
            .or_else(|_| in_style(value, Style::Json))
            .is_ok_and(|(_, readable)| looks_different(&readable[0], loaded))
}

fn in_style<T: Serialize + DeserializeOwned>(value: &T, style: Style) -> Result<(Vec<u8>, Vec<T>)> {
    checked(
        value,
        style,
        write::write(value, style, Buffer::over(Vec::new())),
    )
}

/// The bytes that were written, and the one value that they load as.
fn checked<T: Serialize + DeserializeOwned>(
    value: &T,
    style: Style,
    written: Result<Buffer>,
) -> Result<(Vec<u8>, Vec<T>)> {
    let bytes = written
        .map_err(|error| Error::new(ErrorKind::Value, error))?
        .finish()?;
    let mut loaded = Vec::<T>::new();
    let source = unpack(&bytes, &mut loaded).map_err(unloadable)?;
    // A type that says what it wants gets just what it wrote. One that does not may be mistaken.
    if !source.untyped.is_used && style != Style::Json {
        return Ok((bytes, loaded));
    }
    let outline = |value| outline::of::<T>(value, source.is_human_readable);
    let (before, after) = (outline(value)?, outline(&loaded[0])?);
    match style {
        Style::Json if before.is_same(&after) => Ok((bytes, loaded)),
        Style::Readable | Style::Compact if before.agrees(&after) => Ok((bytes, loaded)),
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
