//! The columns of the bundle that a table was last given, so that the next spawn need not find them.

use std::any::TypeId;
use std::cell::Cell;

use super::Bundle;
use super::buffer::Buffer;

/// Stands for no bundle.
const NONE: TypeId = TypeId::of::<LastBundle>();

/// Only a caller that has the storage exclusively may use it.
pub(super) struct LastBundle {
    bundle: Cell<TypeId>,
    /// Holds that bundle's `__Target`.
    target: Buffer,
}

impl LastBundle {
    pub const fn new() -> Self {
        Self {
            bundle: Cell::new(NONE),
            target: Buffer::of::<usize>(),
        }
    }

    #[inline(always)]
    pub fn is<B: Bundle>(&self) -> bool {
        self.bundle.get() == const { TypeId::of::<B>() }
    }

    /// # Safety
    ///
    /// The bundle must be `B`, and stay so while the result is used.
    #[inline(always)]
    pub unsafe fn target<B: Bundle>(&self) -> &B::__Target {
        // SAFETY: `remember` wrote it.
        unsafe { &*self.target.start() }
    }

    /// # Safety
    ///
    /// The target must be in this table, and no result of [`target`](Self::target) may be in use.
    pub unsafe fn remember<B: Bundle>(&self, target: B::__Target) {
        const { assert!(align_of::<B::__Target>() <= align_of::<usize>()) };
        let words = const { size_of::<B::__Target>().div_ceil(size_of::<usize>()) };
        // SAFETY: nothing points into the buffer, which is aligned and large enough once reserved.
        unsafe {
            self.target.reserve(words);
            self.target.start::<B::__Target>().write(target);
        }
        self.bundle.set(const { TypeId::of::<B>() });
    }

    /// The table calls this before its columns move.
    pub fn forget(&self) {
        self.bundle.set(NONE);
    }
}
