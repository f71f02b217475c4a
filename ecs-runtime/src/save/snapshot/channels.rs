//! Copies of the messages, and of the entries of logs, that systems have yet to read.

use crate::base::{Channel, HeldPanic, ReaderPlaces, drop_each};
use crate::declare::Message;
use crate::system::Messages;

pub(super) struct ChannelCopy<T> {
    /// How many of the channel's readers are systems.
    systems: usize,
    items: Vec<T>,
    places: ReaderPlaces,
}

impl<T: Clone> ChannelCopy<T> {
    pub fn new(systems: usize) -> Self {
        Self {
            systems,
            items: Vec::new(),
            places: ReaderPlaces::default(),
        }
    }

    pub fn take(&mut self, channel: &Channel<T>, panic: &mut HeldPanic) {
        drop_each(&mut self.items, panic);
        for run in channel.pending(self.systems, &mut self.places) {
            panic.run(|| self.items.extend_from_slice(run));
        }
    }

    /// The channel must have been cleared.
    pub fn restore(&self, channel: &mut Channel<T>, panic: &mut HeldPanic) {
        channel.refill(&self.items, &self.places, panic);
    }
}

/// The copy of one type of message.
pub struct MessageCopy(pub(super) Box<dyn AnyMessageCopy>);

impl MessageCopy {
    pub(crate) fn new<T: Message + Clone>(systems: usize) -> Self {
        Self(Box::new(ChannelCopy::<T>::new(systems)))
    }
}

pub(super) trait AnyMessageCopy: Send + Sync {
    fn take_from(&mut self, messages: &Messages, panic: &mut HeldPanic);
    fn restore_to(&self, messages: &mut Messages, panic: &mut HeldPanic);
}

impl<T: Message + Clone> AnyMessageCopy for ChannelCopy<T> {
    fn take_from(&mut self, messages: &Messages, panic: &mut HeldPanic) {
        let channel = messages.channel().expect("a reader starts its channel");
        self.take(channel, panic);
    }

    fn restore_to(&self, messages: &mut Messages, panic: &mut HeldPanic) {
        self.restore(messages.channel_mut(), panic);
    }
}
