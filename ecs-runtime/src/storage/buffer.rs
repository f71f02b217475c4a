//! Untyped memory.

use std::alloc::{Layout, alloc, dealloc, handle_alloc_error};
use std::cell::Cell;
use std::ptr;

/// A cache line, and the widest vector: an aligned load never straddles two lines.
const ALIGNMENT: usize = 64;

/// The alignment that is asked of the allocator. It is quicker to ask for a few spare bytes than for
/// more than this, but those would hide an overrun from a sanitiser. So a debug build has none, and
/// nor has Miri's, or that of `cargo xtask sanitize`.
const ALLOCATED_ALIGNMENT: usize = if cfg!(any(debug_assertions, miri, ecs_runtime_sanitize)) {
    ALIGNMENT
} else {
    16
};

/// A growable array of one size of element. It owns the memory, and never drops a value.
pub(super) struct Buffer {
    start: Cell<*mut u8>,
    capacity: Cell<usize>,
    element_size: usize,
    /// That of `start`, once there is an allocation.
    alignment: u32,
    /// How far into the allocation `start` is.
    offset: Cell<u32>,
}

impl Buffer {
    pub const fn new(element: Layout) -> Self {
        let alignment = match element.align() {
            ..ALIGNMENT => ALIGNMENT,
            wider => wider,
        };
        Self {
            start: Cell::new(ptr::without_provenance_mut(element.align())),
            capacity: Cell::new(0),
            element_size: element.size(),
            alignment: alignment as u32,
            offset: Cell::new(0),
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
        self.element_size
    }

    /// It never panics, since a row may be half moved. Past the capacity the result means nothing.
    #[inline]
    pub fn at(&self, index: usize) -> *mut u8 {
        let offset = index.wrapping_mul(self.element_size);
        self.start.get().wrapping_add(offset)
    }

    /// What is allocated for this capacity, if anything.
    fn layout(&self, capacity: usize) -> Option<Layout> {
        let bytes = self.element_size.saturating_mul(capacity);
        let spare = self.alignment as usize - ALLOCATED_ALIGNMENT;
        let layout = Layout::from_size_align(bytes.saturating_add(spare), ALLOCATED_ALIGNMENT);
        (bytes != 0).then(|| layout.expect("a column would not fit in the address space"))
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
        if let Some(layout) = self.layout(capacity) {
            // SAFETY: the size is not zero, and the spare bytes cover any offset. The old elements
            // are copied before their memory is freed.
            unsafe {
                let block = alloc(layout);
                if block.is_null() {
                    handle_alloc_error(layout);
                }
                let offset = block.addr().next_multiple_of(self.alignment as usize) - block.addr();
                let start = block.add(offset);
                start.copy_from_nonoverlapping(self.start(), self.capacity() * self.element_size);
                self.free();
                self.start.set(start);
                self.offset.set(offset as u32);
            }
        }
        self.capacity.set(capacity);
    }

    /// # Safety
    ///
    /// The memory must not be used or freed again.
    unsafe fn free(&self) {
        if let Some(layout) = self.layout(self.capacity()) {
            // SAFETY: `grow` allocated that block, with this layout.
            unsafe { dealloc(self.start.get().sub(self.offset.get() as usize), layout) };
        }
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
        let bytes = count * self.element_size;
        // SAFETY: the caller's promise.
        unsafe { ptr::copy_nonoverlapping(source.start.get(), self.start.get(), bytes) };
    }

    /// As [`grow`](Self::grow), with the new elements zeroed.
    pub unsafe fn grow_zeroed(&self, capacity: usize) {
        let old = self.capacity();
        // SAFETY: the caller's promise is the same, and the bytes written were just allocated.
        unsafe {
            self.grow(capacity);
            let added = (self.capacity() - old) * self.element_size;
            self.at(old).write_bytes(0, added);
        }
    }
}

impl Drop for Buffer {
    fn drop(&mut self) {
        // SAFETY: nothing uses the buffer again.
        unsafe { self.free() }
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
