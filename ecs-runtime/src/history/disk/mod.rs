//! A history folder on disk.

mod commit;
mod folder;
mod gaps;
mod parquet;
mod paths;
mod writer;

pub(super) use self::folder::Folder;
pub(super) use self::writer::Writer;
