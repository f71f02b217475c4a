//! The hash of a frame.

use std::hash::Hasher;
use std::io::{self, BufWriter, Write};

use twox_hash::XxHash64;

use super::error::{Error, ErrorKind, Result};
use super::frame::Frame;

/// The XXH64 of a save's content before it is compressed.
pub(super) fn of(frame: &Frame) -> Result<u64> {
    // CBOR comes a few bytes at a time, and the hash is quick only on more.
    let mut writer = BufWriter::new(Hashing(XxHash64::with_seed(0)));
    ciborium::into_writer(frame, &mut writer)
        .map_err(|error| Error::new(ErrorKind::Value, error))?;
    writer.flush().expect("hashing cannot fail");
    Ok(writer.get_ref().0.finish())
}

struct Hashing(XxHash64);

impl Write for Hashing {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.write(bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
