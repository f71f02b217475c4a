//! Handing a value on without copying it.
//!
//! A debug build copies a value onto the stack for each function that it is passed to, so a large
//! component would overflow the stack on its way to its column. Inside the runtime a value
//! travels as a [`Moving`], which is a pointer.
//!
//! For the same reason, a public method that takes or returns a component is not forced inline in
//! a debug build: each call would add its copies to the caller's frame.

use std::mem::{ManuallyDrop, MaybeUninit};
use std::ops::Deref;
use std::ptr;

/// A value of up to this size may live in registers, and a copy of it on the stack does no harm.
pub(super) const SMALL_BYTES: usize = 256;

/// Owns a value that lies somewhere else, as a `Box` does, but does not own that place.
pub struct Moving<'a, T>(&'a mut T);

/// Turns the variable `$value` into a [`Moving`] of its value.
macro_rules! moving {
    ($value:ident) => {
        let mut place = std::mem::MaybeUninit::uninit();
        #[allow(unsafe_code, unused_unsafe)]
        // SAFETY: the value moves to a place that nothing else can name, and that never drops it.
        // `MaybeUninit::new` and `ManuallyDrop::new` would each take several copies.
        let $value = unsafe {
            std::ptr::write(place.as_mut_ptr(), $value);
            $crate::storage::Moving::new(place.as_mut_ptr())
        };
    };
}
pub(crate) use moving;

impl<'a, T> Moving<'a, T> {
    /// # Safety
    ///
    /// `place` must hold a `T`, which nothing else will use or drop, and be left alone for `'a`.
    #[inline(always)]
    pub(crate) unsafe fn new(place: *mut T) -> Self {
        // SAFETY: the caller's promise.
        Self(unsafe { &mut *place })
    }

    /// The iterator's next item, kept in `place`.
    #[inline]
    pub(crate) fn next_of(
        items: &mut impl Iterator<Item = T>,
        place: &'a mut MaybeUninit<Option<T>>,
    ) -> Option<Self> {
        // SAFETY: the place is written before it is read, and it never drops what it holds.
        let item = unsafe {
            ptr::write(place.as_mut_ptr(), items.next());
            place.assume_init_mut()
        };
        item.as_mut().map(Self)
    }

    /// Gives up the value without dropping it, to a caller that copies its bytes elsewhere.
    #[inline(always)]
    pub(super) fn release(self) -> *const T {
        ptr::from_mut(ManuallyDrop::new(self).0)
    }

    /// The value itself. This costs a copy on the stack.
    #[inline]
    pub(crate) fn into_inner(self) -> T {
        // SAFETY: the value is ours, and is read once.
        unsafe { self.release().read() }
    }

    /// # Safety
    ///
    /// `place` must be aligned and writable. A value that is there is not dropped.
    #[inline(always)]
    pub(super) unsafe fn move_to(self, place: *mut T) {
        // SAFETY: the caller's promise; nothing else points to where the value is now.
        unsafe { copy_one(self.release(), place) }
    }

    /// Puts the value in `place`, and gives the one that was there.
    #[inline(always)]
    pub(super) fn replace(self, place: &mut T) -> Self {
        std::mem::swap(self.0, place);
        self
    }
}

impl Moving<'_, ()> {
    #[inline(always)]
    pub(crate) fn nothing() -> Self {
        // SAFETY: any pointer that is not null holds a `()`.
        unsafe { Self::new(const { ptr::dangling_mut() }) }
    }
}

/// Copies the bytes of one value. In a debug build `copy_nonoverlapping` checks its arguments,
/// which costs ten times the copy of a small value.
///
/// # Safety
///
/// Each must be valid and aligned for a `T`, `from` must hold one, and they must not overlap.
#[inline(always)]
pub(super) unsafe fn copy_one<T>(from: *const T, to: *mut T) {
    // SAFETY: the caller's promise.
    unsafe {
        if const { size_of::<T>() == 0 } {
        } else if const { cfg!(debug_assertions) && size_of::<T>() <= SMALL_BYTES } {
            ptr::write(to, ptr::read(from));
        } else {
            ptr::copy_nonoverlapping(from, to, 1);
        }
    }
}

impl<T> Deref for Moving<'_, T> {
    type Target = T;

    #[inline(always)]
    fn deref(&self) -> &T {
        self.0
    }
}

impl<T> Drop for Moving<'_, T> {
    #[inline(always)]
    fn drop(&mut self) {
        // SAFETY: the value is ours, and nothing uses its place afterwards.
        unsafe { ptr::drop_in_place(self.0) }
    }
}
