//! Any serde type as a [`Shape`] and packed bytes.
//!
//! Packed bytes are what a history holds in memory and what a save holds on disk. They are nearly
//! as quick to write as a copy, and the code that turns them into Arrow is not generic.

mod input;
mod nulls;
mod observe;
mod pack;
mod pack_parts;
mod sample;
mod shape;
mod unpack;

use std::io;

use ciborium::de;
use serde::Serialize;
use serde::de::DeserializeOwned;

pub(crate) use self::input::Input;
pub(crate) use self::pack::put_bytes;
pub(crate) use self::shape::{Shape, Variant};
use super::error::{Error, ErrorKind, Result};

/// How deeply a value stored as CBOR may nest.
const MAX_CBOR_DEPTH: usize = 256;

/// Finds the shape of `T` by building samples with `Deserialize` and watching what `Serialize`
/// makes of them. A type with no fixed shape is [`Shape::Cbor`].
pub(crate) fn shape_of<T: Serialize + DeserializeOwned>() -> Shape {
    let traced = sample::samples::<T>().and_then(|samples| {
        let mut shape = Shape::Unknown;
        for sample in &samples {
            sample.serialize(observe::Observer(&mut shape)).ok()?;
        }
        shape.settle();
        shape.validate().ok()?;
        let mut bytes = Vec::new();
        pack(&samples[0], &shape, &mut bytes).ok()?;
        unpack::<T>(&shape, &mut Input(&bytes), &mut Vec::new()).ok()?;
        // Rust leaks a return value if a local's `Drop` panics after it.
        drop(samples);
        Some(shape)
    });
    traced.unwrap_or(Shape::Cbor)
}

/// Appends one value.
#[inline]
pub(crate) fn pack<T>(value: &T, shape: &Shape, out: &mut Vec<u8>) -> Result<()>
where
    T: Serialize + DeserializeOwned,
{
    match shape {
        Shape::Cbor => pack_cbor(value, out),
        _ => value.serialize(pack::Packer { shape, out }),
    }
}

/// Appends many values.
pub(crate) fn pack_slice<T>(values: &[T], shape: &Shape, out: &mut Vec<u8>) -> Result<()>
where
    T: Serialize + DeserializeOwned,
{
    let Some(width) = (values.len() > 1).then(|| shape.width()).flatten() else {
        return values.iter().try_for_each(|value| pack(value, shape, out));
    };
    let start = out.len();
    out.resize(start + values.len() * width, 0);
    pack_fixed(values, shape, width, &mut out[start..])
}

/// Each value has its place, so no field has to check a vector's capacity and update its length.
#[inline(never)]
fn pack_fixed<T: Serialize>(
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

fn pack_cbor<T: Serialize + DeserializeOwned>(value: &T, out: &mut Vec<u8>) -> Result<()> {
    nulls::check(value)?;
    let mut bytes = Vec::new();
    ciborium::into_writer(value, &mut bytes).map_err(|error| match error {
        ciborium::ser::Error::Value(message) => Error::new(ErrorKind::Value, message),
        ciborium::ser::Error::Io(error) => Error::new(ErrorKind::Value, error),
    })?;
    // Nothing vouches for a type that has no shape, and a save that will not load is lost work.
    if let Err(error) = read_cbor::<T>(&bytes) {
        let message = format!("it would not load again: {}", cbor_error(error));
        return Err(Error::new(ErrorKind::Value, message));
    }
    put_bytes(out, &bytes)
}

/// Reads one value, which may have been written by an older version of `T`, and appends it.
pub(crate) fn unpack<T: DeserializeOwned>(
    shape: &Shape,
    input: &mut Input<'_>,
    out: &mut Vec<T>,
) -> Result<()> {
    if let Shape::Cbor = shape {
        let bytes = input.bytes()?;
        return push_made(out, || read_cbor(bytes)).map_err(cbor_error);
    }
    push_made(out, || T::deserialize(unpack::Unpacker { shape, input }))
}

/// `out.push(make()?)`, with one copy of the value on the stack while `make` runs. In a debug
/// build, `?` would take room for several.
fn push_made<T, E>(out: &mut Vec<T>, make: impl FnOnce() -> Result<T, E>) -> Result<(), E> {
    make().map(|value| out.push(value))
}

pub(crate) fn from_cbor<T: DeserializeOwned>(bytes: &[u8]) -> Result<T> {
    read_cbor(bytes).map_err(cbor_error)
}

fn read_cbor<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, de::Error<io::Error>> {
    de::from_reader_with_recursion_limit(bytes, MAX_CBOR_DEPTH)
}

fn cbor_error(error: de::Error<io::Error>) -> Error {
    match error {
        de::Error::Semantic(_, message) => Error::contract(message),
        de::Error::RecursionLimitExceeded => Error::new(
            ErrorKind::Limit,
            format_args!("a value nests deeper than the limit of {MAX_CBOR_DEPTH}"),
        ),
        de::Error::Io(_) | de::Error::Syntax(_) => Error::damaged("malformed CBOR"),
    }
}
