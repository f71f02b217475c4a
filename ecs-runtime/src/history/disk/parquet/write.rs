//! Writes a table's Parquet file.

use std::fs::File;
use std::hash::Hasher;
use std::io::{self, Write};
use std::path::Path;

use arrow_schema::Schema;
use parquet::arrow::ArrowSchemaConverter;
use parquet::arrow::arrow_writer::{ArrowWriter, ArrowWriterOptions};
use parquet::basic::Compression;
use parquet::errors::ParquetError;
use parquet::file::metadata::KeyValue;
use parquet::file::properties::{
    DEFAULT_MAX_ROW_GROUP_ROW_COUNT, EnabledStatistics, WriterProperties,
};
use twox_hash::XxHash64;

use crate::history::table::{self, Batches};
use crate::save::container::FORMAT_VERSION;
use crate::save::error::{Error, ErrorKind, Result};
use crate::save::frame::{ColumnLayout, Rows};
use crate::save::limits::{self, FILE_BYTES};

/// The Parquet writer holds a row group in memory. It is written out once it takes this much.
const ROW_GROUP_BYTES: usize = 16 << 20;

/// A table with more Parquet columns than this gets no dictionaries for its components, and no
/// index of its pages. Each dictionary starts at 72 KiB, and the index grows with rows times
/// columns, even if all are null.
const MANY_COLUMNS: usize = 128;

/// Writes these ticks' rows and waits until they are on the disk. Gives the file's length and
/// checksum.
pub(crate) fn write(
    path: &Path,
    columns: &[ColumnLayout],
    ticks: &[(u64, &Rows)],
) -> Result<(u64, u64)> {
    let failed = |error| match error {
        ParquetError::External(cause) => match cause.downcast::<io::Error>() {
            Ok(cause) => Error::io("write", path)(*cause),
            Err(cause) => Error::new(ErrorKind::Value, cause),
        },
        other => Error::new(ErrorKind::Value, other),
    };
    let check_length = |bytes: usize| limits::check("a Parquet file", bytes as u64, FILE_BYTES);
    let mut file = HashedFile {
        file: File::create(path).map_err(Error::io("write", path))?,
        hasher: XxHash64::with_seed(0),
    };
    let schema = table::schema(columns);
    let options = options(&schema).map_err(failed)?;
    let mut writer =
        ArrowWriter::try_new_with_options(&mut file, schema.clone(), options).map_err(failed)?;
    let mut batches = Batches::new(columns, schema, ticks);
    while let Some(batch) = batches.next()? {
        writer.write(&batch).map_err(failed)?;
        if writer.memory_size() >= ROW_GROUP_BYTES {
            writer.flush().map_err(failed)?;
        }
        check_length(writer.bytes_written())?;
    }
    writer.finish().map_err(failed)?;
    let length = writer.bytes_written();
    check_length(length)?;
    drop(writer);
    file.file.sync_all().map_err(Error::io("write", path))?;
    Ok((length as u64, file.hasher.finish()))
}

fn options(schema: &Schema) -> Result<ArrowWriterOptions, ParquetError> {
    let version = KeyValue::new("ecs_history_version".into(), FORMAT_VERSION.to_string());
    let mut properties = WriterProperties::builder()
        .set_compression(Compression::SNAPPY)
        .set_key_value_metadata(Some(vec![version]));
    let columns = ArrowSchemaConverter::new().convert(schema)?;
    if columns.num_columns() > MANY_COLUMNS {
        properties = properties
            .set_dictionary_enabled(false)
            .set_column_dictionary_enabled("entity_id".into(), true)
            .set_column_dictionary_enabled("tick".into(), true)
            .set_statistics_enabled(EnabledStatistics::Chunk)
            .set_offset_index_disabled(true)
            .set_data_page_row_count_limit(DEFAULT_MAX_ROW_GROUP_ROW_COUNT);
    }
    Ok(ArrowWriterOptions::new()
        .with_properties(properties.build())
        .with_parquet_schema(columns)
        .with_skip_arrow_metadata(true))
}

/// Takes the checksum of what is written, so that the file need not be in memory.
struct HashedFile {
    file: File,
    hasher: XxHash64,
}

impl Write for HashedFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let written = self.file.write(bytes)?;
        self.hasher.write(&bytes[..written]);
        Ok(written)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}
