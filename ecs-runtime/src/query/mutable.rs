//! A mutable borrow that counts as a change only once it is written through.

use std::fmt;
use std::ops::{Deref, DerefMut};

use crate::storage::{ChangeMark, Ticks};

/// Query data like `&mut T`, which marks a tracked component as changed only when it is written.
pub struct Mut<'w, T> {
    value: &'w mut T,
    /// `None` for an untracked component.
    stamp: Option<(&'w mut u64, &'w ChangeMark)>,
    ticks: Ticks,
}

impl<'w, T> Mut<'w, T> {
    #[inline(always)]
    pub(super) fn new(
        value: &'w mut T,
        stamp: Option<(&'w mut u64, &'w ChangeMark)>,
        ticks: Ticks,
    ) -> Self {
        Self {
            value,
            stamp,
            ticks,
        }
    }
}

impl<T> Deref for Mut<'_, T> {
    type Target = T;

    #[inline(always)]
    fn deref(&self) -> &T {
        self.value
    }
}

impl<T> DerefMut for Mut<'_, T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut T {
        if let Some((stamp, column)) = &mut self.stamp {
            self.ticks.stamp(stamp);
            column.raise(self.ticks.latest());
        }
        self.value
    }
}

impl<T: fmt::Debug> fmt::Debug for Mut<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.value.fmt(f)
    }
}
