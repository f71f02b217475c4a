//! A mutable borrow that counts as a change only once it is written through.

use std::fmt;
use std::ops::{Deref, DerefMut};

use crate::storage::{ChangeMark, ChangeWindow};

/// Query data like `&mut T`, which marks a tracked component as changed only when it is written.
///
/// ```
#[doc = port!()]
/// #[each(dyn Ship)]
/// fn patch(mut hull: Mut<Hull>) {
///     // A sound hull is only read, so `Changed<Hull>` does not find it.
///     if hull.0 < 20 {
///         hull.0 += 1;
///     }
/// }
#[doc = then!(patch, "world.get::<Hull>(ship) == Some(&Hull(11))")]
/// ```
pub struct Mut<'w, T> {
    value: &'w mut T,
    /// `None` for an untracked component.
    stamp: Option<(&'w mut u64, Mark<'w>)>,
    window: ChangeWindow,
}

/// How the column learns of a write.
pub(super) enum Mark<'w> {
    Now(&'w ChangeMark),
    /// The loop raises the mark as it ends, if this is set.
    Later(&'w mut bool),
}

impl<'w, T> Mut<'w, T> {
    #[inline(always)]
    pub(super) fn new(
        value: &'w mut T,
        stamp: Option<(&'w mut u64, Mark<'w>)>,
        window: ChangeWindow,
    ) -> Self {
        Self {
            value,
            stamp,
            window,
        }
    }

    /// Writes `value` unless the component is equal to it already, and returns whether it wrote.
    /// Only a write counts as a change.
    ///
    /// ```
    #[doc = port!()]
    /// for mut hull in world.query_mut::<dyn Ship, Mut<Hull>>() {
    ///     assert!(!hull.set_if_neq(Hull(10)));
    ///     assert!(hull.set_if_neq(Hull(20)));
    /// }
    /// assert_eq!(world.get::<Hull>(ship), Some(&Hull(20)));
    /// ```
    #[inline]
    pub fn set_if_neq(&mut self, value: T) -> bool
    where
        T: PartialEq,
    {
        let differs = **self != value;
        if differs {
            **self = value;
        }
        differs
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
        if let Some((stamp, mark)) = &mut self.stamp {
            self.window.stamp(stamp);
            match mark {
                Mark::Now(mark) => mark.raise(self.window.latest()),
                Mark::Later(is_due) => **is_due = true,
            }
        }
        self.value
    }
}

impl<T: fmt::Debug> fmt::Debug for Mut<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.value.fmt(f)
    }
}
