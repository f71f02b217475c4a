//! A table's rows as a Parquet file, and back. Both ways go a batch at a time, since rows take far
//! more room in Arrow than packed.

mod read;
mod write;

pub(super) use self::read::read;
pub(super) use self::write::write;
