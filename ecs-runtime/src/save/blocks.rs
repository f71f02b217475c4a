//! The body of a file, in blocks that are compressed and checked one at a time.
//!
//! Each block's checksum is the seed of the next, so none can be moved or left out unnoticed.

use std::io::{self, Read, Write};

use twox_hash::XxHash64;

use super::container::{changed, read_up_to};
use super::error::{Error, ErrorKind, Result};
use super::value::Input;

/// What each block but the last holds. Snappy compresses this much at a time in any case.
const BLOCK_BYTES: usize = 64 << 10;

/// The compressed length, and the checksum.
const HEAD_BYTES: usize = 4 + 8;

pub(super) struct BlockWriter<W> {
    sink: W,
    encoder: snap::raw::Encoder,
    plain: Vec<u8>,
    block: Vec<u8>,
    sum: u64,
}

impl<W: Write> BlockWriter<W> {
    /// `length` is that of all that will be written.
    pub fn new(sink: W, length: u64) -> Self {
        let most = length.min(BLOCK_BYTES as u64) as usize;
        Self {
            sink,
            encoder: snap::raw::Encoder::new(),
            plain: Vec::with_capacity(most),
            block: vec![0; HEAD_BYTES + snap::raw::max_compress_len(most)],
            sum: length,
        }
    }

    fn write_block(&mut self) -> io::Result<()> {
        let (head, body) = self.block.split_at_mut(HEAD_BYTES);
        let length = self.encoder.compress(&self.plain, body)?;
        self.sum = XxHash64::oneshot(self.sum, &body[..length]);
        head[..4].copy_from_slice(&(length as u32).to_le_bytes());
        head[4..].copy_from_slice(&self.sum.to_le_bytes());
        self.plain.clear();
        self.sink.write_all(&self.block[..HEAD_BYTES + length])
    }

    /// The last block makes the file whole, so it is held back until the sink has taken the rest.
    pub fn finish(mut self) -> io::Result<()> {
        self.sink.flush()?;
        self.write_block()?;
        self.sink.flush()
    }
}

impl<W: Write> Write for BlockWriter<W> {
    #[inline]
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.plain.len() == BLOCK_BYTES && !bytes.is_empty() {
            self.write_block()?;
        }
        let taken = bytes.len().min(BLOCK_BYTES - self.plain.len());
        self.plain.extend_from_slice(&bytes[..taken]);
        Ok(taken)
    }

    /// Blocks end where they are full, so that equal content has equal bytes.
    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Gives out no byte before its block has passed the checksum.
pub(super) struct BlockReader<R> {
    source: R,
    plain: io::Cursor<Vec<u8>>,
    /// How much content the blocks after this one hold.
    left: u64,
    sum: u64,
    /// Why reading stopped. A parser would hide it.
    failure: Option<Error>,
}

impl<R: Read> BlockReader<R> {
    pub fn new(source: R, length: u64) -> Self {
        Self {
            source,
            plain: io::Cursor::default(),
            left: length,
            sum: length,
            failure: None,
        }
    }

    fn take_bytes(&mut self, count: usize) -> Result<Vec<u8>> {
        let bytes = read_up_to(&mut self.source, count as u64)?;
        if bytes.len() < count {
            let message = format_args!(
                "the file is truncated: {} bytes of its content are missing",
                self.left
            );
            return Err(Error::new(ErrorKind::Damaged, message));
        }
        Ok(bytes)
    }

    fn read_block(&mut self) -> Result<()> {
        let head = self.take_bytes(HEAD_BYTES)?;
        let mut head = Input(&head);
        let length = u32::from_le_bytes(head.array()?) as usize;
        if length > snap::raw::max_compress_len(BLOCK_BYTES) {
            return Err(changed());
        }
        let body = self.take_bytes(length)?;
        self.sum = XxHash64::oneshot(self.sum, &body);
        if self.sum != u64::from_le_bytes(head.array()?) {
            return Err(changed());
        }
        let expected = self.left.min(BLOCK_BYTES as u64) as usize;
        self.plain.set_position(0);
        let plain = self.plain.get_mut();
        plain.resize(expected, 0);
        let found = snap::raw::Decoder::new().decompress(&body, plain);
        if found.map_err(Error::damaged)? != expected {
            return Err(Error::damaged("it claims more content than it holds"));
        }
        self.left -= expected as u64;
        Ok(())
    }

    /// Fails unless the file is whole to its end, however much of it was read.
    pub fn finish(mut self) -> Result<()> {
        self.failure.take().map_or(Ok(()), Err)?;
        while self.left > 0 {
            self.read_block()?;
        }
        match read_up_to(self.source, 1)?.is_empty() {
            true => Ok(()),
            false => Err(changed()),
        }
    }
}

impl<R: Read> Read for BlockReader<R> {
    #[inline]
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        let is_used_up = self.plain.position() == self.plain.get_ref().len() as u64;
        if is_used_up && self.left > 0 && self.failure.is_none() {
            self.failure = self.read_block().err();
        }
        match self.failure {
            None => self.plain.read(out),
            Some(_) => Err(io::ErrorKind::InvalidData.into()),
        }
    }
}
