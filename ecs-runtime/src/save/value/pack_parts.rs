//! Packing the inside of a list, map, tuple or struct.

use serde::ser::{self, Serialize, Serializer};

use super::pack::{Output, Packer, length, require, strays};
use super::shape::{Field, Shape, Skip};
use crate::save::error::{Error, Result};

/// The items of a list, or the keys and values of a map.
pub(super) struct Repeated<'a> {
    shapes: &'a [Shape],
    out: &'a mut Vec<u8>,
    start: usize,
    count: usize,
    next: usize,
}

impl<'a> Repeated<'a> {
    /// Leaves room for the length, which an iterator need not know beforehand.
    #[inline]
    pub fn new(shapes: &'a [Shape], out: &'a mut Vec<u8>) -> Self {
        let start = out.len();
        out.extend([0; 4]);
        Self {
            shapes,
            out,
            start,
            count: 0,
            next: 0,
        }
    }
}

macro_rules! repeated {
    ($($trait:ident: $($method:ident)*,)*) => {$(
        impl ser::$trait for Repeated<'_> {
            type Ok = ();
            type Error = Error;

            $(fn $method<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<()> {
                let shape = &self.shapes[self.next];
                self.next += 1;
                if self.next == self.shapes.len() {
                    (self.next, self.count) = (0, self.count + 1);
                }
                value.serialize(Packer { shape, out: self.out })
            })*

            #[inline]
            fn end(self) -> Result<()> {
                self.out[self.start..][..4].copy_from_slice(&length(self.count)?);
                require(self.next == 0)
            }
        }
    )*};
}

repeated! {
    SerializeSeq: serialize_element,
    SerializeMap: serialize_key serialize_value,
}

/// The items of a tuple or the fields of a struct that are still to come.
pub(super) struct Fixed<'a, Part, O> {
    pub left: &'a [Part],
    pub out: &'a mut O,
}

impl<'a, Part, O: Output> Fixed<'a, Part, O> {
    pub fn empty(out: &'a mut O) -> Result<Self> {
        out.put(&[1])?;
        Ok(Self { left: &[], out })
    }

    #[inline(always)]
    fn next(&mut self) -> Result<&'a Part> {
        self.left.split_off_first().ok_or_else(strays)
    }
}

macro_rules! items {
    ($($trait:ident: $method:ident,)*) => {$(
        impl<O: Output> ser::$trait for Fixed<'_, Shape, O> {
            type Ok = ();
            type Error = Error;

            #[inline(always)]
            fn $method<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<()> {
                value.serialize(Packer { shape: self.next()?, out: self.out })
            }

            #[inline(always)]
            fn end(self) -> Result<()> {
                require(self.left.is_empty())
            }
        }
    )*};
}

items! {
    SerializeTuple: serialize_element,
    SerializeTupleStruct: serialize_field,
    SerializeTupleVariant: serialize_field,
}

macro_rules! fields {
    ($($trait:ident)*) => {$(
        impl<O: Output> ser::$trait for Fixed<'_, Field, O> {
            type Ok = ();
            type Error = Error;

            #[inline(always)]
            fn serialize_field<T: Serialize + ?Sized>(&mut self, name: &str, value: &T) -> Result<()> {
                let field = self.next()?;
                require(field.name == name)?;
                let packer = Packer { shape: &field.shape, out: self.out };
                // A field that can be skipped has no fixed width.
                match O::GROWS && field.skip == Skip::Wrapped {
                    true => packer.serialize_some(value),
                    false => value.serialize(packer),
                }
            }

            fn skip_field(&mut self, name: &str) -> Result<()> {
                let field = self.next()?;
                require(field.name == name && field.skip != Skip::Never)?;
                self.out.put(&[0])
            }

            #[inline(always)]
            fn end(self) -> Result<()> {
                require(self.left.is_empty())
            }
        }
    )*};
}

fields!(SerializeStruct SerializeStructVariant);
