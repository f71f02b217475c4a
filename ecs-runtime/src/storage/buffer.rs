//! Untyped memory.

use std::alloc::{Layout, alloc, dealloc, handle_alloc_error, realloc};
use std::cell::Cell;
use std::ptr;

/// A cache line, and the widest vector: an aligned load never straddles two lines.
const ALIGNMENT: usize = 64;

/// A growable array of one size of element. It owns the memory, and never drops a value.
pub(super) struct Buffer {
    start: Cell<*mut u8>,
    capacity: Cell<usize>,
    element: Layout,
}

impl Buffer {
    pub const fn new(element: Layout) -> Self {
        Self {
            start: Cell::new(ptr::without_provenance_mut(element.align())),
            capacity: Cell::new(0),
            element,
        }
    }

    pub const fn of<T>() -> Self {
        Self::new(Layout::new::<T>())
    }

    #[inline(always)]
    pub fn start<T>(&self) -> *mut T {
        self.start.get().cast()
    }

    #[inline]
    pub fn capacity(&self) -> usize {
        self.capacity.get()
    }

    #[inline]
    pub fn element_size(&self) -> usize {
        self.element.size()
    }

    #[inline]
    pub fn at(&self, index: usize) -> *mut u8 {
        self.start.get().wrapping_add(index * self.element.size())
    }

    fn layout(&self, capacity: usize) -> Layout {
        let bytes = self.element.size().checked_mul(capacity);
        let align = self.element.align().max(ALIGNMENT);
        let layout = bytes.and_then(|bytes| Layout::from_size_align(bytes, align).ok());
        layout.expect("a column would not fit in the address space")
    }

    /// Makes room for `capacity` elements in all. The new ones are uninitialised.
    ///
    /// # Safety
    ///
    /// No pointer into the buffer may be used again, and no other thread may use the buffer.
    pub unsafe fn grow(&self, capacity: usize) {
        if capacity <= self.capacity() {
            return;
        }
        let (old, new) = (self.layout(self.capacity()), self.layout(capacity));
        if new.size() != 0 {
            // SAFETY: the size is not zero, and a buffer of some size was allocated with `old`.
            let start = unsafe {
                match old.size() {
                    0 => alloc(new),
                    _ => realloc(self.start.get(), old, new.size()),
                }
            };
            if start.is_null() {
                handle_alloc_error(new);
            }
            self.start.set(start);
        }
        self.capacity.set(capacity);
    }

    /// As [`grow`](Self::grow), for a caller that adds a few elements at a time.
    #[inline(always)]
    pub unsafe fn reserve(&self, capacity: usize) {
        #[cold]
        unsafe fn double(buffer: &Buffer, at_least: usize) {
            let doubled = buffer.capacity().saturating_mul(2);
            // SAFETY: the caller's promise is the same.
            unsafe { buffer.grow(doubled.max(at_least).max(8)) };
        }
        if capacity > self.capacity.get() {
            // SAFETY: the caller's promise is the same.
            unsafe { double(self, capacity) };
        }
    }

    /// Copies the bytes of the first `count` elements, be they initialised or not.
    ///
    /// # Safety
    ///
    /// `source` must be another buffer of the same element, and both must have that capacity. No
    /// other thread may use this one.
    pub unsafe fn copy_from(&self, source: &Self, count: usize) {
        let bytes = count * self.element.size();
        // SAFETY: the caller's promise.
        unsafe { ptr::copy_nonoverlapping(source.start.get(), self.start.get(), bytes) };
    }

    /// As [`grow`](Self::grow), with the new elements zeroed.
    pub unsafe fn grow_zeroed(&self, capacity: usize) {
        let old = self.capacity();
        // SAFETY: the caller's promise is the same, and the bytes written were just allocated.
        unsafe {
            self.grow(capacity);
            let added = (self.capacity() - old) * self.element.size();
            self.at(old).write_bytes(0, added);
        }
    }
}

impl Drop for Buffer {
    fn drop(&mut self) {
        let layout = self.layout(self.capacity());
        if layout.size() != 0 {
            // SAFETY: `grow` allocated it with this layout.
            unsafe { dealloc(self.start.get(), layout) };
        }
    }
}

/// Copies one value. Most components are small, and for those a call to `memcpy` costs more than
/// the copy.
///
/// # Safety
///
/// Both must be valid for `size` bytes, and be either equal or disjoint.
#[inline(always)]
pub(super) unsafe fn copy_value(from: *const u8, to: *mut u8, size: usize) {
    /// Covers any size from `N` to `2 * N` with two moves that may overlap.
    #[inline(always)]
    unsafe fn ends<const N: usize>(from: *const u8, to: *mut u8, size: usize) {
        type Bytes<const N: usize> = std::mem::MaybeUninit<[u8; N]>;
        // SAFETY: `N <= size`, so both moves are in bounds, and `Bytes` needs no alignment.
        unsafe {
            let head = from.cast::<Bytes<N>>().read();
            let tail = from.add(size - N).cast::<Bytes<N>>().read();
            to.cast::<Bytes<N>>().write(head);
            to.add(size - N).cast::<Bytes<N>>().write(tail);
        }
    }
    // SAFETY: each arm stays within `size` bytes.
    unsafe {
        match size {
            8..=16 => ends::<8>(from, to, size),
            4..=7 => ends::<4>(from, to, size),
            17..=32 => ends::<16>(from, to, size),
            33..=64 => ends::<32>(from, to, size),
            0 => {}
            1 => ends::<1>(from, to, size),
            2..=3 => ends::<2>(from, to, size),
            _ => ptr::copy(from, to, size),
        }
    }
}
