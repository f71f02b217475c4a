//! Change stamps, by which `Added` and `Changed` work.
//!
//! A stamp is a time on the world's clock, which advances with each run of a system. Each tracked
//! value has two: when it was added, and when it was last written.
//!
//! Each run of a system gets an even stamp of its own. When it overwrites a change that it has not
//! finished seeing, it writes the odd stamp above, so that its filters still find the other's
//! change and never its own.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// No stamp in a column is newer than this. Parallel systems may raise it together.
pub struct ChangeMark(AtomicU64);

impl ChangeMark {
    pub(super) const fn new() -> Self {
        Self(AtomicU64::new(0))
    }

    pub(super) fn copy_from(&self, source: &Self) {
        self.0.store(source.0.load(Relaxed), Relaxed);
    }

    #[inline(always)]
    pub(crate) fn raise(&self, stamp: u64) {
        if self.0.load(Relaxed) < stamp {
            self.0.fetch_max(stamp, Relaxed);
        }
    }
}

/// Which stamps are new to a query, and which one it writes.
#[derive(Clone, Copy, Debug)]
pub struct ChangeWindow {
    /// Stamps up to this one are old.
    seen: u64,
    now: u64,
    /// The stamp that the query's filters ignore.
    own: u64,
}

impl ChangeWindow {
    pub(super) const STEP: u64 = 2;
    pub(super) const FIRST: u64 = Self::STEP;

    #[inline]
    pub(crate) fn of_system(seen: u64, now: u64) -> Self {
        Self {
            seen,
            now,
            own: now,
        }
    }

    /// The host also sees its own writes.
    #[inline]
    pub(crate) fn of_host(seen: u64, now: u64) -> Self {
        Self { seen, now, own: 0 }
    }

    /// No stamp that this query writes is newer.
    #[inline(always)]
    pub(crate) fn latest(self) -> u64 {
        self.now + 1
    }

    #[inline(always)]
    pub(crate) fn is_new(self, stamp: u64) -> bool {
        (stamp > self.seen) & (stamp != self.own)
    }

    /// Whether the column can hold a new stamp.
    #[inline(always)]
    pub(crate) fn may_be_new(self, column: &ChangeMark) -> bool {
        column.0.load(Relaxed) > self.seen
    }

    #[inline(always)]
    pub(crate) fn stamp(self, stamp: &mut u64) {
        *stamp = self.now + u64::from(self.is_new(*stamp));
    }
}
