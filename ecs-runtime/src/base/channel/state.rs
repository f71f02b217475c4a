//! Reading out and rebuilding a channel, for saves and histories.

use std::sync::atomic::Ordering::Relaxed;

use super::Channel;

/// Where the systems that read a channel stand, counted from the oldest item that one still needs.
pub struct ReaderPlaces {
    /// How many of the items are from earlier ticks.
    pub earlier: usize,
    /// For each reader, how many of the items it has had, and how many it has ever lost.
    pub readers: Vec<(usize, u64)>,
}

impl<T> Channel<T> {
    /// What the first `systems` readers still need. Systems subscribe before the host can.
    pub(crate) fn pending(&self, systems: usize) -> ([&[T]; 2], ReaderPlaces) {
        let readers = self.readers.iter().take(systems);
        let start = readers
            .clone()
            .map(|reader| reader.next.load(Relaxed))
            .min()
            .unwrap_or(self.end());
        let places = ReaderPlaces {
            earlier: self.tick_start.saturating_sub(start) as usize,
            readers: readers
                .map(|reader| ((reader.next.load(Relaxed) - start) as usize, reader.lost()))
                .collect(),
        };
        let ((front, back), read) = (self.items.as_slices(), (start - self.first) as usize);
        let from_front = read.min(front.len());
        ([&front[from_front..], &back[read - from_front..]], places)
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
        for (reader, (read, lost)) in self.readers.iter().zip(places.readers) {
            reader.next.store(read as u64, Relaxed);
            reader.lost.store(lost, Relaxed);
        }
        (self.items, self.tick_start) = (items.into(), places.earlier as u64);
        Some(())
    }
}
