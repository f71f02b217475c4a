//! Reading out and rebuilding a channel, for saves, snapshots and histories.

use std::sync::atomic::Ordering::Relaxed;

use contracts_model::limits::MESSAGE_BACKLOG;

use super::Channel;
use crate::base::HeldPanic;

/// Where the systems that read a channel stand, counted from the oldest item that one still needs.
#[derive(Default)]
pub struct ReaderPlaces {
    /// How many of the items are from earlier ticks. It is 0 if they are too few for a reader to
    /// lose one, since it then makes no difference.
    pub earlier: usize,
    /// For each reader, how many of the items it has had, and how many it has ever lost.
    pub readers: Vec<(usize, u64)>,
}

impl<T> Channel<T> {
    /// What the first `systems` readers still need, and their places in that. Systems subscribe
    /// before the host can.
    pub(crate) fn pending(&self, systems: usize, places: &mut ReaderPlaces) -> [&[T]; 2] {
        let readers = self.readers.iter().take(systems);
        let start = readers
            .clone()
            .map(|reader| reader.next.load(Relaxed))
            .min()
            .unwrap_or(self.end());
        let earlier = Some(self.tick_start.saturating_sub(start));
        places.earlier = earlier
            .filter(|&earlier| earlier > MESSAGE_BACKLOG)
            .unwrap_or(0) as usize;
        places.readers.clear();
        places.readers.extend(
            readers.map(|reader| ((reader.next.load(Relaxed) - start) as usize, reader.lost())),
        );
        let ((front, back), read) = (self.items.as_slices(), (start - self.first) as usize);
        let from_front = read.min(front.len());
        [&front[from_front..], &back[read - from_front..]]
    }

    /// Fills a channel that nothing has been written to. `None` if a place is past the items.
    pub(crate) fn fill(&mut self, items: Vec<T>, places: ReaderPlaces) -> Option<()> {
        let furthest = places
            .readers
            .iter()
            .map(|&(read, _)| read)
            .fold(places.earlier, usize::max);
        if furthest > items.len() {
            return None;
        }
        self.items = items.into();
        self.place_readers(&places);
        Some(())
    }

    /// Drops every item. Each reader goes on from the next one that is written.
    pub(crate) fn clear(&mut self, panic: &mut HeldPanic) {
        (self.first, self.tick_start) = (0, 0);
        for reader in &self.readers {
            reader.next.store(0, Relaxed);
        }
        // One at a time, since a second `Drop` that panicked would abort.
        while std::mem::needs_drop::<T>() && !self.items.is_empty() {
            panic.run(|| self.items.truncate(self.items.len() - 1));
        }
        self.items.clear();
    }

    /// Fills a cleared channel with what `pending` gave. If a `Clone` panics, it is clear again.
    pub(crate) fn refill(&mut self, items: &[T], places: &ReaderPlaces, panic: &mut HeldPanic)
    where
        T: Clone,
    {
        match panic.run(|| self.items.extend(items.iter().cloned())) {
            Some(()) => self.place_readers(places),
            None => self.clear(panic),
        }
    }

    /// The readers that have no place are the host's, and skip the items.
    fn place_readers(&mut self, places: &ReaderPlaces) {
        self.tick_start = places.earlier as u64;
        for (reader, &(read, lost)) in self.readers.iter().zip(&places.readers) {
            reader.next.store(read as u64, Relaxed);
            reader.lost.store(lost, Relaxed);
        }
        for reader in self.readers.iter().skip(places.readers.len()) {
            reader.next.store(self.end(), Relaxed);
        }
    }
}
