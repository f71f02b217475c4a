//! Messages as parameters, and a world's channels.

use std::any::Any;
use std::sync::Arc;

use super::{PrepareContext, RunContext, SystemParam, also_in_each};
use crate::base::{Channel, HeldPanic, MESSAGES, ReadPosition, UncheckedCell, at_or_default};
use crate::declare::{Access, Message};

trait AnyChannel: Any + Send + Sync {
    /// # Safety
    ///
    /// No system may be running.
    unsafe fn trim(&self, tick_ended: bool);

    /// # Safety
    ///
    /// As for `trim`.
    unsafe fn clear(&self, panic: &mut HeldPanic);
}

impl<T: Message> AnyChannel for UncheckedCell<Channel<T>> {
    unsafe fn trim(&self, tick_ended: bool) {
        // SAFETY: only running systems and `Messages` use the channel.
        unsafe { self.write() }.trim(tick_ended);
    }

    unsafe fn clear(&self, panic: &mut HeldPanic) {
        // SAFETY: as in `trim`.
        unsafe { self.write() }.clear(panic);
    }
}

/// A world's channels, by message index. Parameters share them, but use them only in a run, for
/// which the world is borrowed exclusively: so these methods never overlap with one.
#[derive(Default)]
pub(crate) struct Messages(Vec<Option<Arc<dyn AnyChannel>>>);

impl Messages {
    fn entry<T: Message>(&mut self) -> &Arc<dyn AnyChannel> {
        at_or_default(&mut self.0, T::__index().assign(&MESSAGES))
            .get_or_insert_with(|| Arc::new(UncheckedCell::<Channel<T>>::default()))
    }

    fn share<T: Message>(&mut self) -> Arc<UncheckedCell<Channel<T>>> {
        let channel: Arc<dyn Any + Send + Sync> = self.entry::<T>().clone();
        channel.downcast().expect("an index stands for one type")
    }

    pub fn channel<T: Message>(&self) -> Option<&Channel<T>> {
        let channel: &dyn Any = self.0.get(T::__index().get())?.as_deref()?;
        // SAFETY: no system is running, and the other methods that write take `&mut self`.
        Some(unsafe { channel.downcast_ref::<UncheckedCell<Channel<T>>>()?.read() })
    }

    pub fn channel_mut<T: Message>(&mut self) -> &mut Channel<T> {
        let channel: &dyn Any = &**self.entry::<T>();
        let channel: &UncheckedCell<_> = channel
            .downcast_ref()
            .expect("an index stands for one type");
        // SAFETY: no system is running.
        unsafe { channel.write() }
    }

    pub fn clear(&mut self, panic: &mut HeldPanic) {
        for channel in self.0.iter().flatten() {
            // SAFETY: no system is running.
            unsafe { channel.clear(panic) };
        }
    }

    pub fn trim(&mut self, tick_ended: bool) {
        for channel in self.0.iter().flatten() {
            // SAFETY: no system is running.
            unsafe { channel.trim(tick_ended) };
        }
    }
}

/// System parameter: sends messages. Later steps can read them in the same tick.
///
/// ```
#[doc = port!()]
/// #[each(dyn Ship)]
/// fn watch(hull: &Hull, mut alarms: MessageWriter<Alarm>) {
///     if hull.0 < 20 {
///         alarms.write(Alarm(hull.0));
///     }
/// }
#[doc = then!(watch, "world.ticks() == 1")]
/// ```
pub struct MessageWriter<'w, T>(&'w mut Channel<T>);

impl<T> MessageWriter<'_, T> {
    /// Sends a message to every reader.
    #[inline]
    pub fn write(&mut self, message: T) {
        self.0.write(message);
    }

    /// Sends each of the messages, in order.
    ///
    /// ```
    #[doc = port!()]
    /// #[system]
    /// fn watch(hulls: Query<dyn Ship, &Hull>, mut alarms: MessageWriter<Alarm>) {
    ///     let weak = hulls.iter().filter(|hull| hull.0 < 20);
    ///     alarms.write_batch(weak.map(|hull| Alarm(hull.0)));
    /// }
    #[doc = then!(watch, "world.ticks() == 1")]
    /// ```
    #[inline]
    pub fn write_batch(&mut self, messages: impl IntoIterator<Item = T>) {
        self.0.write_batch(messages);
    }
}

// SAFETY: it reaches the one channel.
unsafe impl<T: Message> SystemParam for MessageWriter<'_, T> {
    const ACCESS: Access = Access::Message {
        message: T::__DESC,
        writes: true,
    };
    type Demands = ();
    type State = Arc<UncheckedCell<Channel<T>>>;
    type Item<'w> = MessageWriter<'w, T>;

    fn prepare(context: &mut PrepareContext<'_>) -> Self::State {
        context.messages.share()
    }

    #[inline(always)]
    unsafe fn fetch<'w>(channel: &'w mut Self::State, _: &'w RunContext<'w>) -> Self::Item<'w> {
        // SAFETY: a writer conflicts with every other use of its channel.
        MessageWriter(unsafe { channel.write() })
    }

    #[inline(always)]
    fn reborrow<'a>(item: &'a mut Self::Item<'_>) -> Self::Item<'a> {
        MessageWriter(item.0)
    }
}

/// System parameter: receives messages. Each reader gets each message once.
///
/// ```
/// # use ecs_runtime::prelude::*;
/// # #[derive(Component)] struct Hull(u32);
/// # #[archetype] trait Ship { fn hull(&self) -> &Hull; }
/// #[derive(Message)]
/// struct Hit(Entity<dyn Ship>);
///
/// #[system]
/// fn take_hits(mut hits: MessageReader<Hit>, mut hulls: Query<dyn Ship, &mut Hull>) {
///     for Hit(ship) in hits.read() {
///         if let Some(hull) = hulls.get_mut(*ship) {
///             hull.0 -= 1;
///         }
///     }
/// }
/// # #[manifest(archetypes(Ship), systems(take_hits))] struct Port;
/// # let mut world = World::new(Port);
/// # let ship = world.spawner::<dyn Ship>().spawn(Hull(10));
/// # world.write_message(Hit(ship));
/// # world.tick().unwrap();
/// # assert_eq!(world.get::<Hull>(ship).unwrap().0, 9);
/// ```
pub struct MessageReader<'w, T> {
    channel: &'w Channel<T>,
    position: &'w ReadPosition,
}

impl<'w, T> MessageReader<'w, T> {
    /// The unread messages, oldest first. Those that the iterator does not yield stay unread.
    #[inline]
    pub fn read(&mut self) -> impl ExactSizeIterator<Item = &'w T> {
        self.channel.read(self.position)
    }

    /// Whether this reader has no unread message. Asking reads none: see [`clear`](Self::clear) for
    /// an example.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.channel.is_all_read(self.position)
    }

    /// Counts all messages so far as read by this reader, in constant time. Other readers still
    /// get them.
    ///
    /// ```
    #[doc = port!()]
    /// /// One fee, however many alarms there were.
    /// #[system]
    /// fn call_out(mut alarms: MessageReader<Alarm>, mut fees: ResMut<Fees>) {
    ///     if !alarms.is_empty() {
    ///         alarms.clear();
    ///         fees.0 += 5;
    ///     }
    /// }
    /// # #[manifest(archetypes(Ship), systems(call_out))] struct Bay { fees: Fees }
    /// # let mut world = World::new(Bay { fees: Fees(0) });
    ///
    /// world.write_message(Alarm(1));
    /// world.write_message(Alarm(2));
    /// world.tick()?;
    /// world.tick()?;
    /// assert_eq!(world.resources().fees.0, 5);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[inline]
    pub fn clear(&mut self) {
        self.channel.mark_all_read(self.position);
    }

    /// How many messages this reader has missed in all. A reader that runs in every tick misses
    /// none. For one in another schedule, or under a `when` or a `repeat`, the newest 65,536 from
    /// earlier ticks are kept.
    pub fn lost(&self) -> u64 {
        self.position.lost()
    }
}

// SAFETY: it reads the one channel, and the position is its own.
unsafe impl<T: Message> SystemParam for MessageReader<'_, T> {
    const ACCESS: Access = Access::Message {
        message: T::__DESC,
        writes: false,
    };
    type Demands = ();
    type State = (Arc<UncheckedCell<Channel<T>>>, Arc<ReadPosition>);
    type Item<'w> = MessageReader<'w, T>;

    fn prepare(context: &mut PrepareContext<'_>) -> Self::State {
        let position = context
            .messages
            .channel_mut::<T>()
            .subscribe(context.every_tick);
        (context.messages.share(), position)
    }

    #[inline(always)]
    unsafe fn fetch<'w>(
        (channel, position): &'w mut Self::State,
        _: &'w RunContext<'w>,
    ) -> Self::Item<'w> {
        MessageReader {
            // SAFETY: a reader conflicts with every writer of its channel.
            channel: unsafe { channel.read() },
            position,
        }
    }

    #[inline(always)]
    fn reborrow<'a>(item: &'a mut Self::Item<'_>) -> Self::Item<'a> {
        MessageReader { ..*item }
    }
}

also_in_each!([T] MessageReader<'_, T>);
also_in_each!([T] MessageWriter<'_, T>);
