//! Where packed bytes are gathered, or only counted.

use std::cell::Cell;

use crate::save::error::Result;
use crate::save::limits::{self, WORLD_BYTES};

/// What any draft may hold.
const SMALL: usize = 4096;

/// A vector that grows only within its room. Past that, it counts the bytes and keeps none.
///
/// So small data is packed once. Large data is measured first, which lets a limit be refused before
/// the memory is taken, and is then packed again into just as much as it needs.
pub(crate) struct Buffer {
    bytes: Vec<u8>,
    room: usize,
    /// How many bytes were written before those in `bytes`.
    dropped: u64,
    /// Whether a value has asked `is_human_readable`.
    pub(super) was_asked: Cell<bool>,
}

impl Buffer {
    /// For a first try, at data that had this size the last time, or 0.
    pub fn draft(expected: usize) -> Self {
        Self {
            room: expected + expected / 8 + SMALL,
            ..Self::over(Vec::with_capacity(expected))
        }
    }

    /// Keeps nothing.
    pub fn counting() -> Self {
        Self {
            room: 0,
            ..Self::over(Vec::new())
        }
    }

    /// Writes over these bytes, with room up to the limit.
    pub fn over(mut bytes: Vec<u8>) -> Self {
        bytes.clear();
        Self {
            bytes,
            room: WORLD_BYTES as usize,
            dropped: 0,
            was_asked: Cell::new(false),
        }
    }

    /// For the second try, at what was only counted here.
    pub fn enlarged(&self) -> Result<Self> {
        self.check_limit()?;
        Ok(Self::over(Vec::with_capacity(self.size() as usize)))
    }

    fn check_limit(&self) -> Result<()> {
        limits::check("it", self.size(), WORLD_BYTES)
    }

    /// The bytes of a buffer that is whole, or had room up to the limit.
    pub fn finish(self) -> Result<Vec<u8>> {
        self.check_limit()?;
        assert!(self.is_whole(), "a draft was taken for the bytes");
        Ok(self.bytes)
    }

    pub fn size(&self) -> u64 {
        self.dropped + self.bytes.len() as u64
    }

    #[inline]
    pub fn is_whole(&self) -> bool {
        self.dropped == 0
    }

    /// Where the next byte goes, in what [`whole`](Self::whole) gives.
    #[inline]
    pub fn position(&self) -> usize {
        self.bytes.len()
    }

    /// All that was written, unless it is only counted.
    #[inline]
    pub fn whole(&mut self) -> Option<&mut Vec<u8>> {
        self.is_whole().then_some(&mut self.bytes)
    }

    pub fn clear(&mut self) {
        self.bytes.clear();
        self.dropped = 0;
    }

    #[inline(always)]
    pub fn push(&mut self, bytes: &[u8]) {
        if self.admit(bytes.len() as u64) {
            self.bytes.extend_from_slice(bytes);
        }
    }

    /// Appends this byte many times, and gives the run unless it is only counted.
    pub fn fill(&mut self, byte: u8, count: u64) -> Option<&mut [u8]> {
        let start = self.bytes.len();
        self.admit(count).then(|| {
            self.bytes.resize(start + count as usize, byte);
            &mut self.bytes[start..]
        })
    }

    /// Makes room for this many bytes, or else counts them as written.
    #[inline(always)]
    pub(super) fn admit(&mut self, count: u64) -> bool {
        count <= (self.bytes.capacity() - self.bytes.len()) as u64 || self.grow(count)
    }

    /// Counts bytes without writing them.
    pub(super) fn count(&mut self, count: u64) {
        self.dropped = self.size().saturating_add(count);
        self.bytes.clear();
        // Counting much is quicker with a place for small writes.
        if self.dropped > SMALL as u64 {
            self.bytes.reserve(SMALL);
        }
    }

    #[inline(never)]
    fn grow(&mut self, count: u64) -> bool {
        let (length, size) = (self.bytes.len(), self.size().saturating_add(count));
        if !self.is_whole() || size > self.room as u64 {
            self.count(count);
            return false;
        }
        // Doubling would waste as much as a large buffer holds.
        let step = length.clamp(128, SMALL).max(length / 8);
        let wanted = (length + step).min(self.room).max(size as usize);
        self.bytes.reserve_exact(wanted - length);
        true
    }
}
