//! Packed rows as Arrow record batches, and back.

mod build;
mod read;
mod schema;

use std::ops::Range;
use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::types::UInt64Type;
use arrow_array::{ArrayRef, BooleanArray, RecordBatch, UInt64Array};
use arrow_schema::ArrowError;

use self::build::Builder;
pub(crate) use self::schema::schema;
use self::schema::{KEY_COLUMNS, leaves};
use crate::save::error::{Error, Result};
use crate::save::frame::{ColumnLayout, Packed, Rows};
use crate::save::value::{Input, Shape};

fn malformed(error: ArrowError) -> Error {
    Error::damaged(error)
}

/// One batch with these ticks' rows.
pub(crate) fn to_batch(columns: &[ColumnLayout], ticks: &[(u64, &Rows)]) -> Result<RecordBatch> {
    let rows = || {
        ticks
            .iter()
            .flat_map(|&(tick, rows)| (0..rows.ids.len()).map(move |at| (tick, rows, at)))
    };
    let mut arrays: Vec<ArrayRef> = vec![
        Arc::new(UInt64Array::from_iter_values(
            rows().map(|(_, rows, at)| rows.ids[at]),
        )),
        Arc::new(UInt64Array::from_iter_values(rows().map(|(tick, ..)| tick))),
        Arc::new(BooleanArray::from(
            rows()
                .map(|(_, rows, at)| at < rows.active)
                .collect::<Vec<_>>(),
        )),
    ];
    for (index, column) in columns.iter().enumerate() {
        let mut present = Vec::new();
        let mut builders: Vec<_> = leaves(&column.shape)
            .iter()
            .map(|(_, shape)| Builder::new(shape))
            .collect();
        for (_, rows) in ticks {
            let mut input = Input(&rows.columns[index].0);
            for _ in &rows.ids {
                let is_present = column.is_present(&mut input)?;
                present.push(is_present);
                if !is_present {
                    builders.iter_mut().try_for_each(Builder::push_null)?;
                } else if builders.is_empty() {
                    input.skip(&column.shape)?;
                } else {
                    builders
                        .iter_mut()
                        .try_for_each(|builder| builder.push(&mut input))?;
                }
            }
        }
        if column.optional {
            arrays.push(Arc::new(BooleanArray::from(present)));
        }
        for builder in builders {
            arrays.push(arrow_array::make_array(builder.finish()?));
        }
    }
    RecordBatch::try_new(schema(columns), arrays).map_err(malformed)
}

/// The rows of one tick, from a batch that has the schema of these columns.
pub(crate) fn to_rows(
    columns: &[ColumnLayout],
    batch: &RecordBatch,
    range: Range<usize>,
) -> Result<Rows> {
    let ids = batch.column(0).as_primitive::<UInt64Type>().values()[range.clone()].to_vec();
    let is_active = batch.column(2).as_boolean();
    let active = range
        .clone()
        .take_while(|&row| is_active.value(row))
        .count();
    let mut arrays = batch.columns()[KEY_COLUMNS..].iter();
    let mut pack = |column: &ColumnLayout| {
        let present = column
            .optional
            .then(|| arrays.next())
            .flatten()
            .map(AsArray::as_boolean);
        let leaves: Vec<_> = leaves(&column.shape).into_iter().zip(&mut arrays).collect();
        let mut out = Vec::new();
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
                read::pack(shape, array, row, &mut out)?;
            }
        }
        Ok(Packed(out))
    };
    let columns = columns.iter().map(&mut pack).collect::<Result<_>>()?;
    Ok(Rows {
        ids,
        active,
        columns,
    })
}
