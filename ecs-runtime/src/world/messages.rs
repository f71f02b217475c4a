//! The host's side of messages.

use std::fmt;
use std::marker::PhantomData;
use std::sync::Arc;

use super::World;
use crate::base::ReadPosition;
use crate::declare::{Manifest, Message, evidence};

/// The host's place among the messages of type `T`. Dropping it unsubscribes.
pub struct Subscription<T> {
    position: Arc<ReadPosition>,
    message: PhantomData<fn() -> T>,
}

impl<T> Subscription<T> {
    /// How many messages it has missed in all. The newest 65,536 from earlier ticks are kept for it.
    pub fn lost(&self) -> u64 {
        self.position.lost()
    }
}

impl<T> fmt::Debug for Subscription<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Subscription")
            .field("lost", &self.lost())
            .finish_non_exhaustive()
    }
}

impl<M: Manifest> World<M> {
    /// Sends a message to each system that reads its type, and to each
    /// [subscription](Self::subscribe).
    pub fn write_message<T: Message>(&mut self, message: T) {
        evidence::leave!(sent::<M, T>);
        self.core.messages.channel_mut().write(message);
    }

    /// Lets code outside the systems read the messages of type `T`, starting with the next one that
    /// is written. Pass the result to [`read_messages`](Self::read_messages).
    ///
    /// ```
    #[doc = port!()]
    /// let mut alarms = world.subscribe::<Alarm>();
    /// world.write_message(Alarm(3));
    /// assert!(world.read_messages(&mut alarms).eq([&Alarm(3)]));
    /// assert_eq!(world.read_messages(&mut alarms).len(), 0);
    /// ```
    pub fn subscribe<T: Message>(&mut self) -> Subscription<T> {
        Subscription {
            position: self.core.messages.channel_mut::<T>().subscribe(false),
            message: PhantomData,
        }
    }

    /// The subscription's unread messages, oldest first. Those that the iterator does not yield
    /// stay unread.
    ///
    /// # Panics
    ///
    /// If the subscription is of another world.
    #[track_caller]
    pub fn read_messages<'w, 's, T: Message>(
        &'w self,
        subscription: &'s mut Subscription<T>,
    ) -> impl ExactSizeIterator<Item = &'w T> + use<'w, 's, T, M> {
        evidence::leave!(received::<M, T>);
        let channel = self.core.messages.channel::<T>();
        let channel = channel.filter(|channel| channel.has_reader(&subscription.position));
        let channel = channel.expect("this subscription was made by another world");
        channel.read(&subscription.position)
    }
}
