//! A position over packed bytes, which may come from a damaged file.

use super::shape::{Shape, Variant};
use crate::save::error::{Error, Result};

pub(crate) struct Input<'a>(pub &'a [u8]);

#[cold]
fn ends_early() -> Error {
    Error::damaged("a value ends early")
}

impl<'a> Input<'a> {
    #[inline]
    pub fn take(&mut self, count: usize) -> Result<&'a [u8]> {
        self.0.split_off(..count).ok_or_else(ends_early)
    }

    #[inline]
    pub fn array<const N: usize>(&mut self) -> Result<[u8; N]> {
        let (head, rest) = self.0.split_first_chunk().ok_or_else(ends_early)?;
        self.0 = rest;
        Ok(*head)
    }

    /// Takes these bytes if they come next.
    #[inline]
    pub fn eat(&mut self, bytes: &[u8]) -> bool {
        let rest = self.0.strip_prefix(bytes);
        rest.map(|rest| self.0 = rest).is_some()
    }

    #[inline]
    pub fn flag(&mut self) -> Result<bool> {
        match self.array()? {
            [0] => Ok(false),
            [1] => Ok(true),
            _ => Err(Error::damaged("a flag is neither 0 nor 1")),
        }
    }

    /// A count of items, each of which takes at least a byte.
    #[inline]
    pub fn length(&mut self) -> Result<usize> {
        let length = u32::from_le_bytes(self.array()?) as usize;
        (length <= self.0.len())
            .then_some(length)
            .ok_or_else(ends_early)
    }

    #[inline]
    pub fn bytes(&mut self) -> Result<&'a [u8]> {
        let length = self.length()?;
        self.take(length)
    }

    #[inline]
    pub fn text(&mut self) -> Result<&'a str> {
        str::from_utf8(self.bytes()?).map_err(Error::damaged)
    }

    #[inline]
    pub fn char(&mut self) -> Result<char> {
        char::try_from(u32::from_le_bytes(self.array()?)).map_err(Error::damaged)
    }

    pub fn variant<'s>(&mut self, variants: &'s [Variant]) -> Result<(usize, &'s Variant)> {
        let index = usize::from(u16::from_le_bytes(self.array()?));
        let variant = variants
            .get(index)
            .ok_or_else(|| Error::damaged("no such variant"))?;
        Ok((index, variant))
    }

    /// Steps over one value.
    pub fn skip(&mut self, shape: &Shape) -> Result<()> {
        match shape {
            Shape::Option(inner) => match self.flag()? {
                true => self.skip(inner),
                false => Ok(()),
            },
            Shape::List(item) => match (self.length()?, item.width()) {
                (count, Some(width)) => self.take(count.saturating_mul(width)).map(drop),
                (count, None) => (0..count).try_for_each(|_| self.skip(item)),
            },
            Shape::Map(entry) => {
                (0..self.length()? * 2).try_for_each(|at| self.skip(&entry[at % 2]))
            }
            Shape::Tuple(items) => items.iter().try_for_each(|item| self.skip(item)),
            Shape::Array(item, count) => match shape.width() {
                Some(width) => self.take(width).map(drop),
                None => (0..*count).try_for_each(|_| self.skip(item)),
            },
            Shape::Struct(fields) => fields.iter().try_for_each(|field| self.skip(&field.shape)),
            Shape::Enum(variants) => {
                let (_, variant) = self.variant(variants)?;
                self.skip(&variant.shape)
            }
            leaf => match leaf.width() {
                Some(width) => self.take(width).map(drop),
                None => self.bytes().map(drop),
            },
        }
    }

    /// Fails if bytes are left over.
    pub fn finish(&self) -> Result<()> {
        match self.0 {
            [] => Ok(()),
            _ => Err(Error::damaged("bytes are left over after the last value")),
        }
    }
}
