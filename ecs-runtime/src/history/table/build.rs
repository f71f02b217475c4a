//! Builds an Arrow array from packed values.

use std::mem;

use arrow_buffer::{BooleanBuffer, Buffer, NullBufferBuilder};
use arrow_data::ArrayData;
use arrow_schema::DataType;

use super::schema::{data_type, entry_type, with_data};
use super::{CELL_BYTES, malformed};
use crate::save::error::{Error, ErrorKind, Result};
use crate::save::value::{Input, Shape, Variant};

pub(super) struct Builder<'a> {
    /// Without the outer `Option`, if `nullable`.
    shape: &'a Shape,
    nullable: bool,
    kind: DataType,
    valid: NullBufferBuilder,
    bytes: Vec<u8>,
    offsets: Vec<i32>,
    children: Vec<Builder<'a>>,
}

impl<'a> Builder<'a> {
    pub fn new(whole: &'a Shape) -> Self {
        let (shape, nullable) = match whole {
            Shape::Option(inner) => (&**inner, true),
            _ => (whole, false),
        };
        let children = match shape {
            Shape::Option(_) => vec![shape],
            Shape::List(item) | Shape::Array(item, _) => vec![&**item],
            Shape::Map(entry) => entry.iter().collect(),
            Shape::Enum(variants) if !Variant::all_plain(variants) => {
                let data = with_data(variants).map(|(_, variant)| &variant.shape);
                [&Shape::Text].into_iter().chain(data).collect()
            }
            _ => shape
                .fields()
                .into_iter()
                .flatten()
                .map(|(_, shape)| shape)
                .collect(),
        };
        Self {
            shape,
            nullable,
            kind: data_type(whole),
            valid: NullBufferBuilder::new(0),
            bytes: Vec::new(),
            offsets: vec![0],
            children: children.into_iter().map(Self::new).collect(),
        }
    }

    pub fn push(&mut self, input: &mut Input<'_>) -> Result<()> {
        if self.nullable && !input.flag()? {
            self.push_nulls(1);
            return Ok(());
        }
        match self.shape {
            Shape::Text | Shape::Bytes | Shape::Cbor => return self.push_bytes(input.bytes()?),
            Shape::Char => return self.push_text(input.char()?),
            Shape::I128 => return self.push_text(i128::from_le_bytes(input.array()?)),
            Shape::U128 => return self.push_text(u128::from_le_bytes(input.array()?)),
            Shape::Enum(variants) => {
                let (chosen, variant) = input.variant(variants)?;
                if variant.shape == Shape::Unit {
                    input.flag()?;
                }
                let [name, data @ ..] = &mut self.children[..] else {
                    return self.push_bytes(variant.name.as_bytes());
                };
                name.push_bytes(variant.name.as_bytes())?;
                for ((index, _), child) in with_data(variants).zip(data) {
                    if index == chosen {
                        child.push(input)?
                    } else {
                        child.push_nulls(1)
                    }
                }
            }
            Shape::List(_) | Shape::Map(_) => {
                (0..input.length()?).try_for_each(|_| self.push_children(input))?;
                self.end_at(self.children[0].valid.len())?;
            }
            Shape::Array(_, count) => {
                (0..*count).try_for_each(|_| self.push_children(input))?;
                self.end_at(self.children[0].valid.len())?;
            }
            Shape::Option(_) | Shape::Tuple(_) | Shape::Struct(_) => self.push_children(input)?,
            number => self
                .bytes
                .extend_from_slice(input.take(number.width().unwrap_or(0))?),
        }
        self.valid.append_non_null();
        Ok(())
    }

    pub fn push_nulls(&mut self, count: usize) {
        self.valid.append_n_nulls(count);
        match self.kind {
            // Each ends where the value before it does.
            DataType::Utf8 | DataType::Binary | DataType::List(_) | DataType::Map(..) => {
                let end = self.offsets[self.offsets.len() - 1];
                self.offsets.resize(self.offsets.len() + count, end);
            }
            DataType::Struct(_) => {
                for child in &mut self.children {
                    child.push_nulls(count);
                }
            }
            _ => {
                let width = self.shape.width().unwrap_or(0);
                self.bytes.resize(self.bytes.len() + count * width, 0);
            }
        }
    }

    /// About how much memory the values so far will take, up to their place in a file.
    pub fn size(&self) -> usize {
        let children: usize = self.children.iter().map(Self::size).sum();
        self.valid.len() * CELL_BYTES + self.bytes.len() + children
    }

    /// What one null adds to [`size`](Self::size).
    pub fn null_size(&self) -> usize {
        CELL_BYTES
            + match self.kind {
                DataType::Struct(_) => self.children.iter().map(Self::null_size).sum(),
                _ => self.kind.primitive_width().unwrap_or(0),
            }
    }

    pub fn kind(&self) -> &DataType {
        &self.kind
    }

    fn push_children(&mut self, input: &mut Input<'_>) -> Result<()> {
        self.children
            .iter_mut()
            .try_for_each(|child| child.push(input))
    }

    fn push_text(&mut self, value: impl ToString) -> Result<()> {
        self.push_bytes(value.to_string().as_bytes())
    }

    fn push_bytes(&mut self, bytes: &[u8]) -> Result<()> {
        self.valid.append_non_null();
        self.bytes.extend_from_slice(bytes);
        self.end_at(self.bytes.len())
    }

    fn end_at(&mut self, offset: usize) -> Result<()> {
        let too_long = |_| Error::new(ErrorKind::Limit, "a column is past the limit of 2 GiB");
        self.offsets.push(offset.try_into().map_err(too_long)?);
        Ok(())
    }

    /// Takes the values so far, and leaves the builder empty.
    pub fn finish(&mut self) -> Result<ArrayData> {
        let mut children = self
            .children
            .iter_mut()
            .map(Self::finish)
            .collect::<Result<Vec<_>>>()?;
        if let Shape::Map(entry) = self.shape {
            let entries = ArrayData::builder(entry_type(entry)).len(children[0].len());
            children = vec![entries.child_data(children).build().map_err(malformed)?];
        }
        let offsets = Buffer::from_vec(mem::replace(&mut self.offsets, vec![0]));
        let bytes = mem::take(&mut self.bytes);
        let buffers = match self.kind {
            DataType::Struct(_) => vec![],
            DataType::List(_) | DataType::Map(..) => vec![offsets],
            DataType::Utf8 | DataType::Binary => vec![offsets, Buffer::from_vec(bytes)],
            DataType::Boolean => {
                vec![BooleanBuffer::from_iter(bytes.iter().map(|&byte| byte != 0)).into_inner()]
            }
            _ => vec![Buffer::from_slice_ref(&bytes)],
        };
        let array = ArrayData::builder(self.kind.clone())
            .len(self.valid.len())
            .nulls(self.valid.finish());
        array
            .buffers(buffers)
            .child_data(children)
            .build()
            .map_err(malformed)
    }
}
