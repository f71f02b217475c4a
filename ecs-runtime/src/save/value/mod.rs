//! Any serde type as a [`Shape`] and packed bytes.
//!
//! Packed bytes are what a history holds in memory and what a save holds on disk. They are nearly
//! as quick to write as a copy, and the code that turns them into Arrow is not generic.
//!
//! A shape is only a guess from samples. So packing refuses a value that strays from it, and reads
//! back each value that it writes: a save that will not load is lost work.

mod buffer;
mod cbor;
mod depth;
mod form;
mod input;
mod number;
mod observe;
mod outline;
mod pack;
mod pack_parts;
mod places;
mod positional;
mod sample;
mod shape;
mod skim;
#[cfg(test)]
mod tests;
mod unpack;

use std::io::Read;

use ciborium::de;
use serde::Serialize;
use serde::de::DeserializeOwned;

pub(crate) use self::buffer::Buffer;
use self::depth::{Depth, MAX_LEVELS};
pub(crate) use self::form::{Check, Form};
pub(crate) use self::input::Input;
use self::number::Untyped;
#[cfg(feature = "history")]
pub(crate) use self::pack::put_bytes;
pub(crate) use self::shape::{Shape, Variant};
use super::error::{Error, ErrorKind, Result};

/// Appends the values. They are not known to load until [`check`] has passed them.
pub(crate) fn pack<T>(values: &[T], shape: &Shape, out: &mut Buffer) -> Result<()>
where
    T: Serialize + DeserializeOwned,
{
    match shape {
        Shape::Cbor => values.iter().try_for_each(|value| cbor::pack(value, out)),
        _ => write(values, shape, out),
    }
}

/// Fails if one of the values that were just packed would not load again, or would lose what
/// its readable form has.
pub(crate) fn check<T>(packed: &[u8], values: &[T], shape: &Shape, check: Check) -> Result<()>
where
    T: Serialize + DeserializeOwned,
{
    let by_position = check == Check::ByPosition;
    let is_large = values.len() == 1 && packed.len() > skim::LARGE && check != Check::Readable;
    // CBOR is read back as it is written, to choose its style.
    if matches!(shape, Shape::Cbor)
        || is_large && skim::reads::<T>(packed, shape, by_position)
        || by_position && positional::reads::<T>(packed, values.len())
    {
        return Ok(());
    }
    let (mut input, mut loaded) = (Input(packed), Vec::<T>::new());
    for value in values {
        unpack(shape, &mut input, &mut loaded).map_err(unloadable)?;
        if check == Check::Readable && cbor::keeps_more(value, &loaded[0]) {
            return Err(pack::strays());
        }
        loaded.clear();
    }
    Ok(())
}

fn unloadable(error: Error) -> Error {
    let message = format_args!("it would not load again: {error}");
    Error::new(ErrorKind::Value, message)
}

#[inline]
fn write<T: Serialize>(values: &[T], shape: &Shape, out: &mut Buffer) -> Result<()> {
    let Some(width) = (values.len() > 1).then(|| shape.width()).flatten() else {
        let write = |value: &T| value.serialize(pack::Packer { shape, out });
        return values.iter().try_for_each(write);
    };
    let rows = out.fill(0, values.len() as u64 * width as u64);
    rows.map_or(Ok(()), |rows| write_fixed(values, shape, width, rows))
}

/// Each value has its place, so no field has to check a vector's capacity and update its length.
#[inline(never)]
fn write_fixed<T: Serialize>(
    values: &[T],
    shape: &Shape,
    width: usize,
    out: &mut [u8],
) -> Result<()> {
    for (value, mut row) in values.iter().zip(out.chunks_exact_mut(width)) {
        let out = &mut row;
        value.serialize(pack::Packer { shape, out })?;
    }
    Ok(())
}

/// Reads one value, which may have been written by an older version of `T`, and appends it.
pub(crate) fn unpack<T: Serialize + DeserializeOwned>(
    shape: &Shape,
    input: &mut Input<'_>,
    out: &mut Vec<T>,
) -> Result<()> {
    if let Shape::Cbor = shape {
        return cbor::unpack(input.bytes()?, out).map(drop);
    }
    let read = |source: &mut Source<'_>, out: &mut Vec<T>| {
        let depth = Depth::TOP;
        push_made(out, || {
            T::deserialize(unpack::Unpacker {
                shape,
                source,
                depth,
            })
        })
    };
    *input = read_exactly(input.0, false, out, read)?.input;
    Ok(())
}

/// The bytes of a value that is being read.
struct Source<'de> {
    input: Input<'de>,
    is_human_readable: bool,
    untyped: Untyped,
}

/// Appends the value that `read` makes of the bytes, unless one of its numbers has changed.
///
/// `untagged`, `tag` and `flatten` take numbers without saying which type they want, and convert
/// them out of our sight. That rounds silently, and never makes an integer of a float.
#[inline]
fn read_exactly<'de, T: Serialize>(
    bytes: &'de [u8],
    is_human_readable: bool,
    out: &mut Vec<T>,
    read: impl Fn(&mut Source<'de>, &mut Vec<T>) -> Result<()>,
) -> Result<Source<'de>> {
    let start = |untyped| Source {
        input: Input(bytes),
        is_human_readable,
        untyped,
    };
    let mut source = start(Untyped::default());
    if let Err(error) = read(&mut source, out) {
        let Some(untyped) = source.untyped.with_floats_as_integers() else {
            return Err(error);
        };
        source = start(untyped);
        read(&mut source, out).map_err(|_| error)?;
    }
    if let Some(value) = out.last().filter(|_| source.untyped.may_have_rounded()) {
        // A value that cannot be serialised shows no numbers, and so no rounded one.
        let outline = outline::of(value, is_human_readable).unwrap_or_default();
        source.untyped.check(&outline.numbers)?;
    }
    Ok(source)
}

/// `out.push(make()?)`, with one copy of the value on the stack while `make` runs. In a debug
/// build, `?` would take room for several.
fn push_made<T, E>(out: &mut Vec<T>, make: impl FnOnce() -> Result<T, E>) -> Result<(), E> {
    make().map(|value| out.push(value))
}

/// Reads one of the format's own types.
pub(crate) fn from_cbor<T: DeserializeOwned>(bytes: &mut dyn Read) -> Result<T> {
    de::from_reader_with_recursion_limit(bytes, MAX_LEVELS.into()).map_err(|error| match error {
        de::Error::Semantic(_, message) => Error::contract(message),
        de::Error::RecursionLimitExceeded => depth::too_deep(),
        de::Error::Io(_) | de::Error::Syntax(_) => cbor::malformed(),
    })
}
