//! The commands that one system has recorded, packed in one buffer that is reused.

use std::cell::Cell;
use std::mem::MaybeUninit;
use std::{ptr, slice};

use super::buffer::Buffer;
use super::moving::copy_one;
use super::{Bundle, IdLane, Moving, Proof, Slots, Storage};
use crate::base::{HeldPanic, RawEntity};
use crate::declare::{Archetype, EntityError};

pub trait Command: Send + 'static {
    /// The method that records it.
    const NAME: &'static str;
    /// The components that it carries, which may be large.
    type Payload: Send + 'static;

    fn apply(
        self,
        payload: Moving<'_, Self::Payload>,
        storage: &mut Storage,
    ) -> Result<(), EntityError>;
}

/// The name of a command that was refused, and why.
pub type Refusal = (&'static str, EntityError);

/// Applies the command in a record, or without a storage drops it. It first adds the record's size
/// to the cursor, so that a panic leaves that at the next one.
type Consume = unsafe fn(*const u8, &mut usize, Option<&mut Storage>, &mut dyn FnMut(Refusal));

/// Commands are stored unaligned, and are moved out before anything refers to them.
#[repr(C, packed)]
struct Record<C: Command> {
    head: Head<C>,
    payload: Unaligned<C::Payload>,
}

#[repr(C, packed)]
struct Head<C> {
    consume: Consume,
    command: C,
}

#[repr(C, packed)]
struct Unaligned<T>(T);

/// All the parameters of a system share it, so recording needs only `&self`. That runs no user code,
/// and so cannot be interrupted by more recording.
// The length comes first, since a step reads it after each run.
#[repr(C)]
pub struct Queue {
    /// How many bytes of `records` are in use.
    len: Cell<usize>,
    records: Buffer,
    /// Where the first record that has not been consumed starts.
    cursor: usize,
    /// The ids that this run's spawns have been promised.
    promises: Buffer,
    promised: Cell<usize>,
    lane: IdLane,
}

// SAFETY: it owns its buffers, and commands and their payloads are `Send`.
unsafe impl Send for Queue {}

impl Queue {
    pub fn new(lane: IdLane) -> Self {
        Self {
            records: Buffer::of::<u8>(),
            len: Cell::new(0),
            cursor: 0,
            promises: Buffer::of::<RawEntity>(),
            promised: Cell::new(0),
            lane,
        }
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.len.get() == 0
    }

    /// How many ids of its lane the queue has promised.
    pub fn promised(&self) -> usize {
        self.promised.get()
    }

    #[inline(always)]
    pub fn push<C: Command>(&self, command: C, payload: Moving<'_, C::Payload>) {
        let start = self.len.get();
        let end = start + const { size_of::<Record<C>>() };
        // SAFETY: nothing points into the buffer while a system runs. The bytes are reserved, and a
        // record needs no alignment.
        unsafe {
            self.records.reserve(end);
            let record = self.records.start::<u8>().add(start) as *mut Record<C>;
            let consume = consume::<C>;
            ptr::write(&raw mut (*record).head, Head { consume, command });
            copy_one(payload.release().cast(), &raw mut (*record).payload);
        }
        self.len.set(end);
    }

    /// Records a spawn into the table at `position`, and returns the id that it will have.
    #[inline(always)]
    pub fn spawn<A: Archetype + ?Sized, B: Bundle>(
        &self,
        slots: &Slots,
        position: usize,
        proof: Proof<A, B>,
        bundle: Moving<'_, B>,
    ) -> RawEntity {
        let earlier = self.promised.get();
        let entity = slots.upcoming(self.lane, earlier);
        // SAFETY: as in `push`.
        unsafe {
            self.promises.reserve(earlier + 1);
            *self.promises.start::<RawEntity>().add(earlier) = entity;
        }
        self.promised.set(earlier + 1);
        self.push(
            Spawn {
                entity,
                position,
                proof,
            },
            bundle,
        );
        entity
    }

    /// Applies the commands in order. Unless it panics, none is left.
    ///
    /// # Safety
    ///
    /// The promised ids must have come from this storage, and [`Storage::claim`] must have taken
    /// them before anything else changed it.
    pub unsafe fn apply(&mut self, storage: &mut Storage, mut refused: impl FnMut(Refusal)) {
        let mut all_applied = true;
        let refused = &mut |refusal| {
            all_applied = false;
            refused(refusal);
        };
        let (records, len) = (self.records.start::<u8>(), self.len.get());
        while self.cursor < len {
            // SAFETY: a record starts at the cursor.
            unsafe { consume_next(records, &mut self.cursor, Some(storage), refused) };
        }
        if all_applied {
            self.promised.set(0);
        }
        // SAFETY: the caller's promise is the same.
        unsafe { self.abandon(storage) };
    }

    /// Drops the commands that are left, and ends the ids that they would have spawned.
    ///
    /// # Safety
    ///
    /// As for [`apply`](Self::apply).
    pub unsafe fn abandon(&mut self, storage: &mut Storage) {
        // SAFETY: `spawn` wrote that many.
        let promises =
            unsafe { slice::from_raw_parts(self.promises.start(), self.promised.take()) };
        for &entity in promises {
            storage.slots.release_if_unplaced(entity);
        }
        // Commands are left only after a panic, and that one is the one to report.
        let mut later_panic = HeldPanic::default();
        while self.cursor < self.len.get() {
            // SAFETY: as in `apply`.
            later_panic.run(|| unsafe {
                consume_next(self.records.start(), &mut self.cursor, None, &mut drop)
            });
        }
        later_panic.discard();
        self.len.set(0);
        self.cursor = 0;
    }
}

/// # Safety
///
/// A record that has not been consumed must start at the cursor.
#[inline(always)]
unsafe fn consume_next(
    records: *const u8,
    cursor: &mut usize,
    storage: Option<&mut Storage>,
    refused: &mut dyn FnMut(Refusal),
) {
    // SAFETY: every record starts with the function that is its own.
    unsafe {
        let record = records.add(*cursor);
        ((*(record as *const Head<()>)).consume)(record, cursor, storage, refused)
    }
}

/// The [`Consume`] of a `C`. It takes only one command: a system often alternates between two
/// kinds, and then a loop here would cost more to enter than it saves.
///
/// # Safety
///
/// The record must be of a `C`, and must not be consumed again.
unsafe fn consume<C: Command>(
    record: *const u8,
    cursor: &mut usize,
    storage: Option<&mut Storage>,
    refused: &mut dyn FnMut(Refusal),
) {
    *cursor += const { size_of::<Record<C>>() };
    let mut place = MaybeUninit::<C::Payload>::uninit();
    // SAFETY: `push` wrote this record, and nothing reads it again.
    let (command, payload) = unsafe {
        let record = record as *const Record<C>;
        copy_one(&raw const (*record).payload, place.as_mut_ptr().cast());
        let head = ptr::read(&raw const (*record).head);
        (head.command, Moving::new(place.as_mut_ptr()))
    };
    if let Some(storage) = storage
        && let Err(error) = command.apply(payload, storage)
    {
        std::hint::cold_path();
        refused((C::NAME, error));
    }
}

impl Storage {
    /// Takes the ids that the queues of one step have promised: `promised(offset)` of each lane.
    pub(crate) fn claim(&mut self, lanes: usize, promised: impl Fn(usize) -> usize) {
        self.slots.claim(lanes, promised);
    }
}

struct Spawn<A: ?Sized, B> {
    entity: RawEntity,
    position: usize,
    proof: Proof<A, B>,
}

impl<A: Archetype + ?Sized, B: Bundle> Command for Spawn<A, B> {
    const NAME: &'static str = "spawn";
    type Payload = B;

    #[inline(always)]
    fn apply(self, bundle: Moving<'_, B>, storage: &mut Storage) -> Result<(), EntityError> {
        match storage.table_mut::<A>(self.position) {
            Ok(mut table) => table.spawn_as(self.entity, self.proof, bundle),
            Err(error) => Err(error),
        }
    }
}
