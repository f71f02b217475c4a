//! Small resources and locals, which an `#[each]` loop holds in its own state while it runs.
//!
//! A store through a pointer could change anything, as far as the optimiser knows, so each row would
//! load all else again. A value in the loop's state stays in registers.

use std::mem::{ManuallyDrop, MaybeUninit};

use super::each::RowParams;
use super::param::Params;

type Room = MaybeUninit<[u64; 8]>;

#[derive(Clone, Copy)]
enum Step {
    Take,
    Lend,
    PutBack,
}

/// One walk over a loop's parameters. Each walk gives each of them the same place in the room.
pub struct Holder {
    room: *mut Room,
    used: usize,
    step: Step,
}

impl Holder {
    /// Leaves a value that does not fit where it is.
    ///
    /// # Safety
    ///
    /// A parameter must call it with the same values in each walk.
    #[inline(always)]
    pub(super) unsafe fn visit<T>(&mut self, value: &mut &mut T) {
        let start = self.used.next_multiple_of(align_of::<T>());
        if align_of::<T>() > align_of::<Room>() || start + size_of::<T>() > size_of::<Room>() {
            return;
        }
        self.used = start + size_of::<T>();
        // SAFETY: a `T` fits there. `Held` takes it first and puts it back last, and between the two
        // lends only the copy.
        unsafe {
            let copy = self.room.byte_add(start).cast::<T>();
            match self.step {
                Step::Take => copy.copy_from_nonoverlapping(*value, 1),
                Step::Lend => *value = &mut *copy,
                Step::PutBack => copy.copy_to_nonoverlapping(*value, 1),
            }
        }
    }
}

/// The parameters that are no part of the row. It puts their values back when it is dropped, in a
/// panic too, so it must not be leaked.
pub(super) struct Held<'w, A: ?Sized, P: RowParams<A>> {
    rest: <P::Rest as Params>::Items<'w>,
    room: Room,
}

impl<'w, A: ?Sized, P: RowParams<A>> Held<'w, A, P> {
    #[inline(always)]
    pub fn new(rest: <P::Rest as Params>::Items<'w>) -> Self {
        let room = Room::uninit();
        let mut held = Self { rest, room };
        Self::walk(&mut held.rest, &mut held.room, Step::Take);
        held
    }

    /// They are not dropped: the function gets a reborrow of them, and a parameter of the user's own
    /// may have a `Drop`, which must run once for each row.
    #[inline(always)]
    pub fn lend(&mut self) -> ManuallyDrop<<P::Rest as Params>::Items<'_>> {
        let mut lent = ManuallyDrop::new(P::reborrow(&mut self.rest));
        Self::walk(&mut lent, &mut self.room, Step::Lend);
        lent
    }

    #[inline(always)]
    fn walk(rest: &mut <P::Rest as Params>::Items<'_>, room: &mut Room, step: Step) {
        P::hold(
            rest,
            &mut Holder {
                room,
                used: 0,
                step,
            },
        );
    }
}

impl<A: ?Sized, P: RowParams<A>> Drop for Held<'_, A, P> {
    #[inline(always)]
    fn drop(&mut self) {
        Self::walk(&mut self.rest, &mut self.room, Step::PutBack);
    }
}
