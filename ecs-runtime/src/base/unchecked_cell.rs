//! A cell that threads can share without a lock. The conflict rules keep its users apart.

#![allow(unsafe_code)]

use std::cell::UnsafeCell;

#[derive(Default)]
pub struct UncheckedCell<T>(UnsafeCell<T>);

// SAFETY: reaching the value is `unsafe`, and `read`, which threads may share, needs `T: Sync`.
unsafe impl<T: Send> Sync for UncheckedCell<T> {}

impl<T> UncheckedCell<T> {
    pub(crate) fn new(value: T) -> Self {
        Self(UnsafeCell::new(value))
    }

    /// # Safety
    ///
    /// Nothing may write the value while the result lives.
    #[inline(always)]
    pub(crate) unsafe fn read(&self) -> &T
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
    pub(crate) unsafe fn write(&self) -> &mut T {
        // SAFETY: the caller's promise.
        unsafe { &mut *self.0.get() }
    }
}
