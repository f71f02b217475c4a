//! Packed rows as Arrow record batches, and back.

mod batches;
mod build;
mod nulls;
mod read;
mod schema;

use std::ops::Range;

use arrow_array::RecordBatch;
use arrow_array::cast::AsArray;
use arrow_array::types::UInt64Type;
use arrow_schema::ArrowError;

pub(crate) use self::batches::Batches;
pub(crate) use self::schema::schema;
use self::schema::{KEY_COLUMNS, leaves};
use crate::save::error::{Error, Result};
use crate::save::frame::{ColumnLayout, Rows};
use crate::save::value::Shape;

/// About how much memory a batch may take on its way to or from a file. One row may take more.
pub(crate) const BATCH_BYTES: usize = 8 << 20;

/// About what a value or a null takes beside its own bytes: an offset in Arrow, and the levels and
/// indices that Parquet's reader and writer keep for it.
pub(crate) const CELL_BYTES: usize = 16;

fn malformed(error: ArrowError) -> Error {
    Error::damaged(error)
}

/// All of a tick's rows as one batch.
pub(crate) fn to_batch(columns: &[ColumnLayout], tick: u64, rows: &Rows) -> Result<RecordBatch> {
    Batches::new(columns, schema(columns), &[(tick, rows)]).rest()
}

/// Adds some rows of a batch, which has the types of these columns, to those of their tick.
pub(crate) fn append_rows(
    columns: &[ColumnLayout],
    batch: &RecordBatch,
    range: Range<usize>,
    rows: &mut Rows,
) -> Result<()> {
    if rows.active == rows.ids.len() {
        let is_active = batch.column(2).as_boolean();
        rows.active += range
            .clone()
            .take_while(|&row| is_active.value(row))
            .count();
    }
    let ids = batch.column(0).as_primitive::<UInt64Type>().values();
    rows.ids.extend(&ids[range.clone()]);
    let mut arrays = batch.columns()[KEY_COLUMNS..].iter();
    for (column, packed) in columns.iter().zip(&mut rows.columns) {
        let present = column
            .optional
            .then(|| arrays.next())
            .flatten()
            .map(AsArray::as_boolean);
        let leaves: Vec<_> = leaves(&column.shape).into_iter().zip(&mut arrays).collect();
        let out = &mut packed.0;
        for row in range.clone() {
            let present = present.map(|present| present.value(row));
            out.extend(present.map(u8::from));
            if present == Some(false) {
                continue;
            }
            if column.shape == Shape::Unit {
                out.push(1);
            }
            for ((_, shape), array) in &leaves {
                read::pack(shape, array, row, out)?;
            }
        }
    }
    Ok(())
}
