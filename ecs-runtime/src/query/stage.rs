//! Local copies of a row's components, on which a loop's body works.
//!
//! A load or store of a column under an `if` stops a loop from vectorising. One of a local does not,
//! and the copies to and from the local are unconditional.

use std::mem::{MaybeUninit, needs_drop};
use std::ptr;

use crate::declare::Component;
use crate::storage::ChangeMark;

/// Room for one copy. Above this size, copying a whole component costs more than vectors win.
#[repr(C, align(32))]
pub struct Room(MaybeUninit<[u8; 32]>);

impl Room {
    pub(super) const EMPTY: Self = Self(MaybeUninit::uninit());

    /// Whether loops may work on copies of a `T`.
    pub(super) const fn suits<T: Component>() -> bool {
        size_of::<T>() <= size_of::<Self>()
            && align_of::<T>() <= align_of::<Self>()
            && !needs_drop::<T>()
            && !T::__SPARSE
    }

    #[inline(always)]
    fn as_ptr<T>(&mut self) -> *mut T {
        ptr::from_mut(self).cast()
    }

    /// A bitwise copy of `value`, which is never dropped.
    ///
    /// # Safety
    ///
    /// The room must suit `T`, and the copy must end before the room moves or is used again.
    #[inline(always)]
    pub(super) unsafe fn copy_of<'s, T>(&mut self, value: *const T) -> &'s mut T {
        let copy = self.as_ptr::<T>();
        // SAFETY: a `T` fits there.
        unsafe {
            copy.write(value.read());
            &mut *copy
        }
    }
}

/// A component that was moved out of its row. It goes back when this is dropped, in a panic too.
pub struct Staged<T: Component> {
    /// Null while it holds nothing.
    home: *mut T,
    room: Room,
}

impl<T: Component> Staged<T> {
    pub(super) const EMPTY: Self = Self {
        home: ptr::null_mut(),
        room: Room::EMPTY,
    };

    /// Takes the value, unless it is better left in its row.
    ///
    /// # Safety
    ///
    /// The stage must hold nothing. The value must be the caller's alone until it is put back.
    #[inline(always)]
    pub(super) unsafe fn take(&mut self, value: *mut T) -> &mut T {
        // SAFETY: the room suits it, and nothing looks at the row until it is back.
        unsafe {
            if const { !Room::suits::<T>() } {
                return &mut *value;
            }
            self.home = value;
            self.room.copy_of(value)
        }
    }

    /// What `take` gave for this value, once more.
    #[inline(always)]
    pub(super) unsafe fn again(&mut self, value: *mut T) -> &mut T {
        // SAFETY: `take` left the value in this place.
        unsafe {
            match const { Room::suits::<T>() } {
                true => &mut *self.room.as_ptr(),
                false => &mut *value,
            }
        }
    }

    #[inline(always)]
    pub(super) fn put_back(&mut self) {
        if const { Room::suits::<T>() } && !self.home.is_null() {
            // SAFETY: `take` moved the value out of a row that is still the loop's alone.
            unsafe { self.home.write(self.room.as_ptr::<T>().read()) };
            self.home = ptr::null_mut();
        }
    }
}

impl<T: Component> Drop for Staged<T> {
    #[inline(always)]
    fn drop(&mut self) {
        self.put_back();
    }
}

/// Raises a column's mark once, when it is dropped, for all that a loop has written through `Mut`.
/// An atomic operation within the loop would keep it scalar.
pub struct LateMark {
    pub(super) is_due: bool,
    /// If it is due, this must lead to a mark that outlives it.
    pub(super) mark: *const ChangeMark,
    pub(super) stamp: u64,
}

impl LateMark {
    pub(super) const EMPTY: Self = Self {
        is_due: false,
        mark: ptr::null(),
        stamp: 0,
    };
}

impl Drop for LateMark {
    #[inline(always)]
    fn drop(&mut self) {
        if self.is_due {
            // SAFETY: see the field.
            unsafe { &*self.mark }.raise(self.stamp);
        }
    }
}
