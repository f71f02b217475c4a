//! A value that the conflict checks guard, in place of a lock.

use std::cell::UnsafeCell;

#[derive(Default)]
pub struct Lent<T>(UnsafeCell<T>);

// SAFETY: reaching the value is `unsafe`, and `read`, which threads may share, needs `T: Sync`.
unsafe impl<T: Send> Sync for Lent<T> {}

impl<T> Lent<T> {
    /// # Safety
    ///
    /// Nothing may write the value while the result lives.
    #[inline(always)]
    pub(super) unsafe fn read(&self) -> &T
    where
        T: Sync,
    {
        // SAFETY: the caller's promise.
        unsafe { &*self.0.get() }
    }

    /// # Safety
    ///
    /// Nothing else may use the value while the result lives.
    #[inline(always)]
    #[allow(clippy::mut_from_ref)]
    pub(super) unsafe fn write(&self) -> &mut T {
        // SAFETY: the caller's promise.
        unsafe { &mut *self.0.get() }
    }
}
