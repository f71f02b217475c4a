//! A queue that several readers each get all of: messages, and removals.

#[cfg(feature = "history")]
pub mod snapshot;

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use crate::limits::MESSAGE_BACKLOG;

/// One reader's place. The reader and the channel never use it at the same time, so the atomics
/// need no ordering.
#[derive(Debug)]
pub struct Cursor {
    next: AtomicU64,
    lost: AtomicU64,
    /// Whether the reader is in the tick, so that the channel keeps everything for it.
    every_tick: bool,
}

impl Cursor {
    #[inline]
    pub(crate) fn lost(&self) -> u64 {
        self.lost.load(Relaxed)
    }
}

/// Items are numbered from 0, in the order written.
pub struct Channel<T> {
    items: VecDeque<T>,
    /// The number of `items[0]`.
    first: u64,
    /// The number of the first item that is not from an earlier tick.
    tick_start: u64,
    readers: Vec<Arc<Cursor>>,
}

impl<T> Default for Channel<T> {
    fn default() -> Self {
        Self {
            items: VecDeque::new(),
            first: 0,
            tick_start: 0,
            readers: Vec::new(),
        }
    }
}

impl<T> Channel<T> {
    fn end(&self) -> u64 {
        self.first + self.items.len() as u64
    }

    #[inline]
    pub(crate) fn write(&mut self, item: T) {
        self.items.push_back(item);
    }

    /// A reader that starts with the next item written, and lasts until its cursor is dropped.
    pub(crate) fn subscribe(&mut self, every_tick: bool) -> Arc<Cursor> {
        self.forget_dropped_readers();
        let cursor = Arc::new(Cursor {
            next: AtomicU64::new(self.end()),
            lost: AtomicU64::new(0),
            every_tick,
        });
        self.readers.push(Arc::clone(&cursor));
        cursor
    }

    fn forget_dropped_readers(&mut self) {
        self.readers.retain(|cursor| Arc::strong_count(cursor) > 1);
    }

    pub(crate) fn has_reader(&self, cursor: &Arc<Cursor>) -> bool {
        self.readers
            .iter()
            .any(|reader| Arc::ptr_eq(reader, cursor))
    }

    /// The reader's unread items. Each counts as read once it is yielded.
    #[inline]
    pub(crate) fn read<'a, 'c>(
        &'a self,
        cursor: &'c Cursor,
    ) -> impl ExactSizeIterator<Item = &'a T> + use<'a, 'c, T> {
        let mut next = cursor.next.load(Relaxed);
        let unread = self.items.range((next - self.first) as usize..);
        unread.inspect(move |_| {
            next += 1;
            cursor.next.store(next, Relaxed);
        })
    }

    /// Drops what every reader has had, and what is past the backlog of those outside the tick.
    pub(crate) fn trim(&mut self, tick_ended: bool) {
        if self.items.is_empty() && self.tick_start == self.first {
            return;
        }
        self.forget_dropped_readers();
        let oldest = self.tick_start.saturating_sub(MESSAGE_BACKLOG);
        let mut keep_from = self.end();
        for reader in &self.readers {
            let mut next = reader.next.load(Relaxed);
            if next < oldest && !reader.every_tick {
                reader.lost.fetch_add(oldest - next, Relaxed);
                reader.next.store(oldest, Relaxed);
                next = oldest;
            }
            keep_from = keep_from.min(next);
        }
        if tick_ended {
            self.tick_start = self.end();
        }
        // `drain` removes its whole range even if a `Drop` panics.
        let count = keep_from - std::mem::replace(&mut self.first, keep_from);
        self.items.drain(..count as usize);
    }
}
