//! Reads some ticks of a table's Parquet file.

use std::fmt::Display;
use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};

use arrow_array::RecordBatch;
use arrow_data::ArrayData;
use arrow_schema::{ArrowError, Schema};
use parquet::arrow::arrow_reader::{
    ArrowReaderOptions, ParquetRecordBatchReader, ParquetRecordBatchReaderBuilder,
};
use parquet::file::metadata::{ParquetMetaData, RowGroupMetaData};

use crate::history::disk::commit::TableFile;
use crate::history::table::{self, BATCH_BYTES, CELL_BYTES};
use crate::save::container::MAX_EXPANSION;
use crate::save::error::{Error, Result};
use crate::save::frame::{Rows, TableLayout};

/// The rows for each of the ticks at these positions in the commit.
///
/// Only for bytes whose checksum holds: the Parquet reader allocates what a page's header asks for.
pub(crate) fn read(
    bytes: Vec<u8>,
    table: &TableLayout,
    file: &TableFile,
    positions: Range<usize>,
) -> Result<Vec<Rows>> {
    let mut reader = open(bytes, table, file, file.rows(positions.clone()))?;
    // The batch in hand, and its rows that no tick has taken yet.
    let mut rest: Option<(RecordBatch, Range<usize>)> = None;
    let mut ticks = Vec::new();
    for position in positions {
        let count = file.rows(position..position + 1).len();
        let mut rows = Rows::empty(table);
        while rows.ids.len() < count {
            let (batch, left) = match rest.take() {
                Some(rest) => rest,
                None => next_batch(&mut reader)?,
            };
            let end = left.start + left.len().min(count - rows.ids.len());
            table::append_rows(&table.columns, &batch, left.start..end, &mut rows)?;
            rest = (end < left.end).then_some((batch, end..left.end));
        }
        // Growing may have doubled them.
        rows.ids.shrink_to_fit();
        for column in &mut rows.columns {
            column.0.shrink_to_fit();
        }
        ticks.push(rows);
    }
    Ok(ticks)
}

fn open(
    bytes: Vec<u8>,
    table: &TableLayout,
    file: &TableFile,
    wanted: Range<usize>,
) -> Result<ParquetRecordBatchReader> {
    let rows = file.rows(0..file.ends.len()).len();
    // A run of nulls takes a few bytes however long it is, so only the ids bound the work. Within
    // a tick none repeats, so as they are written, each after the first takes at least a bit before
    // compression.
    if rows.saturating_sub(file.ends.len()) / (8 * MAX_EXPANSION) > bytes.len() {
        return Err(Error::damaged("it claims more rows than it can hold"));
    }
    let options = ArrowReaderOptions::new().with_skip_arrow_metadata(true);
    let bytes = bytes::Bytes::from(bytes);
    let builder =
        guarded(|| ParquetRecordBatchReaderBuilder::try_new_with_options(bytes, options))?;
    let metadata = builder.metadata();
    if usize::try_from(metadata.file_metadata().num_rows()) != Ok(rows)
        || !has_columns(builder.schema(), &table::schema(&table.columns))
    {
        return Err(mismatch());
    }
    let batch_rows = batch_rows(metadata).min(wanted.len()).max(1);
    let builder = builder.with_offset(wanted.start).with_limit(wanted.len());
    guarded(|| builder.with_batch_size(batch_rows).build())
}

/// Nested fields go by position, since version 1 gave other names to those that clash.
fn has_columns(file: &Schema, expected: &Schema) -> bool {
    let mut pairs = file.fields().iter().zip(expected.fields());
    file.fields().len() == expected.fields().len()
        && pairs.all(|(file, expected)| {
            (file.name(), file.is_nullable()) == (expected.name(), expected.is_nullable())
                && file.data_type().equals_datatype(expected.data_type())
        })
}

/// How many rows fit in a batch, by the row group whose rows are largest on average.
fn batch_rows(metadata: &ParquetMetaData) -> usize {
    let count = |number: i64| usize::try_from(number).unwrap_or(0);
    let row_bytes = |group: &RowGroupMetaData| {
        let cells = group.columns().iter().map(|column| column.num_values());
        let cells = cells.map(count).fold(0, usize::saturating_add);
        let bytes = count(group.total_byte_size()).saturating_add(cells.saturating_mul(CELL_BYTES));
        bytes / count(group.num_rows()).max(1)
    };
    let largest = metadata.row_groups().iter().map(row_bytes).max();
    BATCH_BYTES / largest.unwrap_or(0).max(1)
}

/// A batch that has rows, and their range.
fn next_batch(reader: &mut ParquetRecordBatchReader) -> Result<(RecordBatch, Range<usize>)> {
    let batch = guarded(|| reader.next().transpose())?;
    let batch = batch.filter(|batch| batch.num_rows() > 0);
    let batch = batch.ok_or_else(mismatch)?;
    for column in batch.columns() {
        validate(&column.to_data()).map_err(Error::damaged)?;
    }
    let rows = 0..batch.num_rows();
    Ok((batch, rows))
}

/// The reader builds its arrays unchecked, and Arrow's safe methods trust them. For one, it takes
/// bytes for a `str` unseen if the file marks their column as JSON.
fn validate(array: &ArrayData) -> Result<(), ArrowError> {
    array.validate()?;
    array.validate_values()?;
    array.child_data().iter().try_for_each(validate)
}

/// The reader panics on some malformed files. It runs no user code, and is not used after an error.
fn guarded<T, E: Display>(step: impl FnOnce() -> Result<T, E>) -> Result<T> {
    let result = catch_unwind(AssertUnwindSafe(step)).map_err(|payload| {
        let text = payload.downcast_ref::<String>().map(String::as_str);
        let cause = text.or(payload.downcast_ref().copied()).unwrap_or_default();
        Error::damaged(format_args!("the Parquet reader panicked: {cause}"))
    })?;
    result.map_err(Error::damaged)
}

fn mismatch() -> Error {
    Error::damaged("the file does not match its commit")
}
