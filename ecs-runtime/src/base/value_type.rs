//! A type, as far as untyped storage needs to know it.

#![allow(unsafe_code)]

use std::alloc::Layout;

/// What storage needs to know to move and drop a type.
#[derive(Clone, Copy)]
pub struct ValueType {
    pub layout: Layout,
    pub drop: Option<unsafe fn(*mut u8)>,
}

impl ValueType {
    pub const fn of<T>() -> Self {
        unsafe fn drop_as<T>(value: *mut u8) {
            // SAFETY: the caller passes a `T` that it owns.
            unsafe { value.cast::<T>().drop_in_place() }
        }
        Self {
            layout: Layout::new::<T>(),
            drop: if std::mem::needs_drop::<T>() {
                Some(drop_as::<T>)
            } else {
                None
            },
        }
    }
}
