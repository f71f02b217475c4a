//! A queue that several readers each get all of: messages, and removals.

mod state;

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use contracts_model::limits::MESSAGE_BACKLOG;

pub use state::ReaderPlaces;

/// One reader's place. The reader and the channel never use it at the same time, so the atomics
/// need no ordering.
#[derive(Debug)]
pub struct ReadPosition {
    next: AtomicU64,
    lost: AtomicU64,
    /// Whether the reader is in the tick, so that the channel keeps everything for it.
    every_tick: bool,
}

impl ReadPosition {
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
    readers: Vec<Arc<ReadPosition>>,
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

    #[inline]
    pub(crate) fn write_batch(&mut self, items: impl IntoIterator<Item = T>) {
        self.items.extend(items);
    }

    /// A reader that starts with the next item written, and lasts until its position is dropped.
    pub(crate) fn subscribe(&mut self, every_tick: bool) -> Arc<ReadPosition> {
        self.forget_dropped_readers();
        let position = Arc::new(ReadPosition {
            next: AtomicU64::new(self.end()),
            lost: AtomicU64::new(0),
            every_tick,
        });
        self.readers.push(Arc::clone(&position));
        position
    }

    fn forget_dropped_readers(&mut self) {
        self.readers
            .retain(|position| Arc::strong_count(position) > 1);
    }

    pub(crate) fn has_reader(&self, position: &Arc<ReadPosition>) -> bool {
        self.readers
            .iter()
            .any(|reader| Arc::ptr_eq(reader, position))
    }

    /// The reader's unread items. Each counts as read once it is yielded.
    #[inline]
    pub(crate) fn read<'a, 'c>(
        &'a self,
        position: &'c ReadPosition,
    ) -> impl ExactSizeIterator<Item = &'a T> + use<'a, 'c, T> {
        let mut next = position.next.load(Relaxed);
        let unread = self.items.range((next - self.first) as usize..);
        unread.inspect(move |_| {
            next += 1;
            position.next.store(next, Relaxed);
        })
    }

    #[inline]
    pub(crate) fn is_all_read(&self, position: &ReadPosition) -> bool {
        position.next.load(Relaxed) == self.end()
    }

    #[inline]
    pub(crate) fn mark_all_read(&self, position: &ReadPosition) {
        position.next.store(self.end(), Relaxed);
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
