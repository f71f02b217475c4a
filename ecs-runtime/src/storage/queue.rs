//! The commands that one system has recorded, packed in one buffer that is reused.

use std::mem::MaybeUninit;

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

/// Moves the cursor past the command there, and then applies it, or without a storage drops it.
type Consume = unsafe fn(*const u8, &mut usize, Option<&mut Storage>) -> Result<(), Refusal>;

/// Commands are stored unaligned, and are moved out before anything refers to them.
#[repr(C, packed)]
struct Record<C, Payload> {
    consume: Consume,
    command: C,
    payload: Payload,
}

pub struct Queue {
    records: Vec<MaybeUninit<u8>>,
    /// Where the first record that has not been consumed starts.
    cursor: usize,
    /// The ids that this run's spawns have been promised.
    promised: Vec<RawEntity>,
    lane: IdLane,
}

impl Queue {
    pub fn new(lane: IdLane) -> Self {
        Self {
            records: Vec::new(),
            cursor: 0,
            promised: Vec::new(),
            lane,
        }
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.records.is_empty()
    }

    /// How many ids of its lane the queue has promised.
    pub fn promised(&self) -> usize {
        self.promised.len()
    }

    #[inline]
    pub fn push<C: Command>(&mut self, command: C, payload: Moving<'_, C::Payload>) {
        let size = size_of::<Record<C, C::Payload>>();
        self.records.reserve(size);
        let end = self.records.len();
        // SAFETY: the bytes are reserved, and none of these writes needs alignment.
        unsafe {
            let record: *mut Record<C, C::Payload> = self.records.as_mut_ptr().add(end).cast();
            (&raw mut (*record).consume).write_unaligned(consume::<C>);
            (&raw mut (*record).command).write_unaligned(command);
            copy_unaligned(payload.release(), &raw mut (*record).payload);
            self.records.set_len(end + size);
        }
    }

    /// Records a spawn into the table at `position`, and returns the id that it will have.
    #[inline]
    pub fn spawn<A: Archetype + ?Sized, B: Bundle>(
        &mut self,
        slots: &Slots,
        position: usize,
        proof: Proof<A, B>,
        bundle: Moving<'_, B>,
    ) -> RawEntity {
        let entity = slots.upcoming(self.lane, self.promised.len());
        self.promised.push(entity);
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
        while self.cursor < self.records.len() {
            if let Err(refusal) = self.consume_next(Some(storage)) {
                all_applied = false;
                refused(refusal);
            }
        }
        if all_applied {
            self.promised.clear();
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
        for entity in self.promised.drain(..) {
            storage.slots.release_if_unplaced(entity);
        }
        // Commands are left only after a panic, and that one is the one to report.
        let mut later_panic = HeldPanic::default();
        while self.cursor < self.records.len() {
            later_panic.run(|| self.consume_next(None));
        }
        later_panic.discard();
        self.records.clear();
        self.cursor = 0;
    }

    #[inline(always)]
    fn consume_next(&mut self, storage: Option<&mut Storage>) -> Result<(), Refusal> {
        // SAFETY: the callers check that a record starts at the cursor, and `consume` is its own.
        unsafe {
            let record = self.records.as_ptr().add(self.cursor).cast::<u8>();
            let consume = record.cast::<Consume>().read_unaligned();
            consume(record, &mut self.cursor, storage)
        }
    }
}

unsafe fn consume<C: Command>(
    record: *const u8,
    cursor: &mut usize,
    storage: Option<&mut Storage>,
) -> Result<(), Refusal> {
    let record = record.cast::<Record<C, C::Payload>>();
    *cursor += size_of::<Record<C, C::Payload>>();
    let mut place = MaybeUninit::<C::Payload>::uninit();
    // SAFETY: `push` wrote this record, and with the cursor past it nothing reads it again.
    let (command, payload) = unsafe {
        copy_unaligned(&raw const (*record).payload, place.as_mut_ptr());
        let command = (&raw const (*record).command).read_unaligned();
        (command, Moving::new(place.as_mut_ptr()))
    };
    match storage {
        Some(storage) => command
            .apply(payload, storage)
            .map_err(|error| (C::NAME, error)),
        None => Ok(()),
    }
}

/// Unlike `write_unaligned`, this takes no copy on the stack.
///
/// # Safety
///
/// Each must be valid for the bytes of a `T`, and they must not overlap.
#[inline(always)]
unsafe fn copy_unaligned<T>(from: *const T, to: *mut T) {
    // SAFETY: the caller's promise.
    unsafe {
        to.cast::<u8>()
            .copy_from_nonoverlapping(from.cast(), size_of::<T>())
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

    #[inline]
    fn apply(self, bundle: Moving<'_, B>, storage: &mut Storage) -> Result<(), EntityError> {
        let mut table = storage.table_mut::<A>(self.position)?;
        table.spawn_as(self.entity, self.proof, bundle)
    }
}
