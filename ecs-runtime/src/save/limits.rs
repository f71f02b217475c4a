//! The stated limits of saves and histories.

use super::error::{Error, ErrorKind, Result};

/// The packed size of one world, saved or recorded.
pub(crate) const WORLD_BYTES: u64 = 2 << 30;
/// The size of any one file, on disk and decompressed.
pub(crate) const FILE_BYTES: u64 = 3 << 30;
/// A folder's writer flushes by itself once it holds this many bytes...
pub(crate) const BUFFERED_BYTES: usize = 32 << 20;
/// ...or this many ticks.
pub(crate) const BUFFERED_TICKS: usize = 1024;

pub(crate) fn check(what: &str, bytes: u64, limit: u64) -> Result<()> {
    if bytes <= limit {
        return Ok(());
    }
    let message = format!(
        "{what} takes {bytes} bytes, past the limit of {} GiB",
        limit >> 30
    );
    Err(Error::new(ErrorKind::Limit, message))
}
