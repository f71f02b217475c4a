//! A history folder on disk.

mod folder;
mod parquet;
mod writer;

pub(super) use self::folder::Folder;
pub(super) use self::writer::Writer;
