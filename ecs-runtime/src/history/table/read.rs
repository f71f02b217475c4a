//! Packs a value of an Arrow array again.

use arrow_array::cast::AsArray;
use arrow_array::types::{
    Float32Type, Float64Type, Int8Type, Int16Type, Int32Type, Int64Type, UInt8Type, UInt16Type,
    UInt32Type, UInt64Type,
};
use arrow_array::{Array, ArrayRef};

use super::schema::with_data;
use crate::save::error::{Error, Result};
use crate::save::value::{Shape, put_bytes};

/// The array has the data type of the shape.
pub(super) fn pack(shape: &Shape, array: &ArrayRef, row: usize, out: &mut Vec<u8>) -> Result<()> {
    macro_rules! number {
        ($type:ty) => {
            out.extend(array.as_primitive::<$type>().value(row).to_le_bytes())
        };
    }
    let text = || array.as_string::<i32>().value(row);
    match shape {
        Shape::Unknown | Shape::Unit | Shape::Bool => {
            out.push(array.as_boolean().value(row).into())
        }
        Shape::I8 => number!(Int8Type),
        Shape::I16 => number!(Int16Type),
        Shape::I32 => number!(Int32Type),
        Shape::I64 => number!(Int64Type),
        Shape::U8 => number!(UInt8Type),
        Shape::U16 => number!(UInt16Type),
        Shape::U32 => number!(UInt32Type),
        Shape::U64 => number!(UInt64Type),
        Shape::F32 => number!(Float32Type),
        Shape::F64 => number!(Float64Type),
        Shape::I128 => out.extend(
            text()
                .parse::<i128>()
                .map_err(Error::damaged)?
                .to_le_bytes(),
        ),
        Shape::U128 => out.extend(
            text()
                .parse::<u128>()
                .map_err(Error::damaged)?
                .to_le_bytes(),
        ),
        Shape::Char => {
            out.extend(u32::from(text().parse::<char>().map_err(Error::damaged)?).to_le_bytes())
        }
        Shape::Text => put_bytes(out, text().as_bytes())?,
        Shape::Bytes | Shape::Cbor => put_bytes(out, array.as_binary::<i32>().value(row))?,
        Shape::Option(_) if array.is_null(row) => out.push(0),
        Shape::Option(inner) => {
            out.push(1);
            match **inner {
                Shape::Option(_) => pack(inner, array.as_struct().column(0), row, out)?,
                _ => pack(inner, array, row, out)?,
            }
        }
        Shape::List(item) => {
            let list = array.as_list::<i32>();
            let items = std::slice::from_ref(list.values());
            pack_run(
                std::slice::from_ref(item),
                items,
                &list.offsets()[row..],
                out,
            )?;
        }
        Shape::Array(item, count) => {
            let list = array.as_list::<i32>();
            let mut rows = list.offsets()[row] as usize..list.offsets()[row + 1] as usize;
            if rows.len() != *count as usize {
                return Err(Error::damaged("an array has the wrong length"));
            }
            rows.try_for_each(|row| pack(item, list.values(), row, out))?;
        }
        Shape::Map(entry) => {
            let (entries, offsets) = match array.as_map_opt() {
                Some(map) => (map.entries(), map.offsets()),
                None => (
                    array.as_list::<i32>().values().as_struct(),
                    array.as_list().offsets(),
                ),
            };
            pack_run(&entry[..], entries.columns(), &offsets[row..], out)?;
        }
        Shape::Tuple(items) => pack_each(items, array.as_struct().columns(), row, out)?,
        Shape::Struct(fields) => {
            let shapes = fields.iter().map(|field| &field.shape);
            pack_each(shapes, array.as_struct().columns(), row, out)?;
        }
        Shape::Enum(variants) => {
            let arrays = array
                .as_struct_opt()
                .map_or(std::slice::from_ref(array), |parts| parts.columns());
            let name = arrays[0].as_string::<i32>().value(row);
            let chosen = variants.iter().position(|variant| variant.name == name);
            let chosen = chosen.ok_or_else(|| Error::damaged("no such variant"))?;
            out.extend((chosen as u16).to_le_bytes());
            match with_data(variants).position(|(index, _)| index == chosen) {
                Some(at) => pack(&variants[chosen].shape, &arrays[at + 1], row, out)?,
                None => out.push(1),
            }
        }
    }
    Ok(())
}

fn pack_each<'a>(
    shapes: impl IntoIterator<Item = &'a Shape>,
    arrays: &[ArrayRef],
    row: usize,
    out: &mut Vec<u8>,
) -> Result<()> {
    shapes
        .into_iter()
        .zip(arrays)
        .try_for_each(|(shape, array)| pack(shape, array, row, out))
}

/// The rows between the first two offsets, after their count.
fn pack_run(
    shapes: &[Shape],
    arrays: &[ArrayRef],
    offsets: &[i32],
    out: &mut Vec<u8>,
) -> Result<()> {
    out.extend((offsets[1] - offsets[0]).to_le_bytes());
    (offsets[0]..offsets[1]).try_for_each(|row| pack_each(shapes, arrays, row as usize, out))
}
