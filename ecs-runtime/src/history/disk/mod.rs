//! Saves and history folders on disk.

pub(super) mod container;
mod files;
mod folder;
mod parquet;
mod writer;

pub(super) use self::files::replace;
pub(super) use self::folder::Folder;
pub(super) use self::writer::Writer;

/// The version of the save format and of the folder format.
const FORMAT_VERSION: u32 = 1;

/// Snappy's best case is 64 bytes from 3.
const MAX_EXPANSION: usize = 22;

fn checksum(bytes: &[u8]) -> u64 {
    twox_hash::XxHash64::oneshot(0, bytes)
}
