//! The pieces of CBOR, from bytes that may be damaged.

use crate::save::error::{Error, Result};
use crate::save::value::Input;
use crate::save::value::depth::Depth;
use crate::save::value::number::Number;

// The major types, as the top three bits of an item's first byte.
pub(super) const UNSIGNED: u8 = 0 << 5;
pub(super) const NEGATIVE: u8 = 1 << 5;
pub(super) const BYTES: u8 = 2 << 5;
pub(super) const TEXT: u8 = 3 << 5;
pub(super) const ARRAY: u8 = 4 << 5;
pub(super) const MAP: u8 = 5 << 5;
pub(super) const TAG: u8 = 6 << 5;

pub(super) const BIG_UNSIGNED: u8 = TAG | 2;
pub(super) const BIG_NEGATIVE: u8 = TAG | 3;
pub(super) const FALSE: u8 = 0xf4;
pub(super) const TRUE: u8 = 0xf5;
pub(super) const NULL: u8 = 0xf6;
const F16: u8 = 0xf9;
pub(super) const F32: u8 = 0xfa;
pub(super) const F64: u8 = 0xfb;
/// Ends an array or map that has no count.
pub(super) const END: u8 = 0xff;

/// Our tag before a whole value that was written for `is_human_readable`.
pub(super) const HUMAN_READABLE: [u8; 5] = *b"\xdaECS\x00";
/// Our tag for a `Some` that would otherwise read as `None`.
pub(super) const SOME: [u8; 5] = *b"\xdaECS\x01";

/// The enum, and its variants, through which the types of `ciborium` write and read tags.
pub(super) const TAG_ENUM: &str = "@@TAG@@";
pub(super) const TAGGED: &str = "@@TAGGED@@";
pub(super) const UNTAGGED: &str = "@@UNTAGGED@@";

pub(in crate::save::value) fn malformed() -> Error {
    Error::damaged("malformed CBOR")
}

/// A whole leaf, or the start of something that holds more.
pub(super) enum Token<'de> {
    Null,
    Bool(bool),
    Number(Number),
    Bytes(&'de [u8]),
    Text(&'de str),
    Some,
    Tag(u64),
    Array(Option<usize>),
    Map(Option<usize>),
}

pub(super) fn next<'de>(input: &mut Input<'de>) -> Result<Token<'de>> {
    let [first] = input.array()?;
    Ok(match first {
        NULL => Token::Null,
        FALSE | TRUE => Token::Bool(first == TRUE),
        F16 => Token::Number(half(u16::from_be_bytes(input.array()?)).into()),
        F32 => Token::Number(f32::from_be_bytes(input.array()?).into()),
        F64 => Token::Number(f64::from_be_bytes(input.array()?).into()),
        _ if first == ARRAY | 31 => Token::Array(None),
        _ if first == MAP | 31 => Token::Map(None),
        _ if first == SOME[0] && input.eat(&SOME[1..]) => Token::Some,
        BIG_UNSIGNED | BIG_NEGATIVE if let Some(number) = big(first, input) => {
            Token::Number(number)
        }
        _ => {
            let argument = argument(first, input)?;
            // Each item takes at least a byte.
            let count = || {
                let count = usize::try_from(argument).ok();
                count
                    .filter(|&count| count <= input.0.len())
                    .ok_or_else(malformed)
            };
            match first & 0xe0 {
                UNSIGNED => Token::Number(argument.into()),
                NEGATIVE => Token::Number((!i128::from(argument)).into()),
                BYTES => Token::Bytes(input.take(count()?)?),
                TEXT => Token::Text(str::from_utf8(input.take(count()?)?).map_err(Error::damaged)?),
                ARRAY => Token::Array(Some(count()?)),
                MAP => Token::Map(Some(count()?)),
                TAG => Token::Tag(argument),
                _ => return Err(malformed()),
            }
        }
    })
}

fn argument(first: u8, input: &mut Input<'_>) -> Result<u64> {
    match first & 31 {
        small @ ..24 => Ok(small.into()),
        size @ 24..28 => Ok(big_endian(input.take(1 << (size - 24))?) as u64),
        _ => Err(malformed()),
    }
}

fn big_endian(bytes: &[u8]) -> u128 {
    bytes
        .iter()
        .fold(0, |sum, &byte| sum << 8 | u128::from(byte))
}

/// Takes the bytes after a tag for a big integer, if it has up to 128 bits.
fn big(tag: u8, input: &mut Input<'_>) -> Option<Number> {
    let (first, rest) = input.0.split_first()?;
    let length = Some(first ^ BYTES).filter(|&length| length <= 16)?;
    let (digits, rest) = rest.split_at_checked(length.into())?;
    let number = match tag {
        BIG_UNSIGNED => big_endian(digits).into(),
        _ => (!i128::try_from(big_endian(digits)).ok()?).into(),
    };
    input.0 = rest;
    Some(number)
}

/// Version 1 wrote a float in 16 bits where that was exact.
fn half(bits: u16) -> f32 {
    let bits = u32::from(bits);
    let (sign, exponent, fraction) = (bits >> 15, bits >> 10 & 31, bits & 1023);
    let magnitude = match exponent {
        0 => (fraction as f32 / (1 << 24) as f32).to_bits(),
        31 => 255 << 23 | fraction << 13,
        _ => (exponent + 127 - 15) << 23 | fraction << 13,
    };
    f32::from_bits(sign << 31 | magnitude)
}

/// Whether an array or map has another item or entry. `left` is `None` if it has no count.
pub(super) fn has_more(left: &mut Option<usize>, input: &mut Input<'_>) -> bool {
    if left.is_none() && input.eat(&[END]) {
        *left = Some(0);
    }
    let has_more = *left != Some(0);
    *left = left.map(|left| left.saturating_sub(1));
    has_more
}

/// Steps over one value.
pub(super) fn skip(input: &mut Input<'_>, depth: Depth) -> Result<()> {
    let (mut left, parts) = match next(input)? {
        Token::Some => return skip(input, depth.wrapped()?),
        Token::Tag(_) => (Some(1), 1),
        Token::Array(count) => (count, 1),
        Token::Map(count) => (count, 2),
        _ => return Ok(()),
    };
    while has_more(&mut left, input) {
        for _ in 0..parts {
            skip(input, depth.nested()?)?;
        }
    }
    Ok(())
}
