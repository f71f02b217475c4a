//! An allocator that can weigh a piece of work.
#![allow(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicIsize};

#[global_allocator]
static ALLOCATOR: Scales = Scales;

/// Counting is off while anything is timed.
static WEIGHING: AtomicBool = AtomicBool::new(false);
static LIVE: AtomicIsize = AtomicIsize::new(0);
static PEAK: AtomicIsize = AtomicIsize::new(0);

/// Heap bytes, over those in use when the work began.
pub struct Weight {
    pub left: f64,
    pub peak: f64,
}

pub fn weigh<T>(work: impl FnOnce() -> T) -> (T, Weight) {
    LIVE.store(0, Relaxed);
    PEAK.store(0, Relaxed);
    WEIGHING.store(true, Relaxed);
    let result = work();
    WEIGHING.store(false, Relaxed);
    let [left, peak] = [&LIVE, &PEAK].map(|bytes| bytes.load(Relaxed) as f64);
    (result, Weight { left, peak })
}

/// Brings the allocator to the state of a program that has run for a while. Until glibc has
/// freed a large block it hands pages back at once, and spawning would time the page faults.
pub fn warm_up() {
    drop(std::hint::black_box(Vec::<u8>::with_capacity(30 << 20)));
}

struct Scales;

fn count(bytes: isize) {
    if WEIGHING.load(Relaxed) {
        PEAK.fetch_max(LIVE.fetch_add(bytes, Relaxed) + bytes, Relaxed);
    }
}

// SAFETY: every call goes to the system's allocator unchanged.
unsafe impl GlobalAlloc for Scales {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        count(layout.size() as isize);
        // SAFETY: the caller's promises are passed on.
        unsafe { System.alloc(layout) }
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        count(layout.size() as isize);
        // SAFETY: the caller's promises are passed on.
        unsafe { System.alloc_zeroed(layout) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        count(-(layout.size() as isize));
        // SAFETY: the caller's promises are passed on.
        unsafe { System.dealloc(block, layout) }
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        count(size as isize - layout.size() as isize);
        // SAFETY: the caller's promises are passed on.
        unsafe { System.realloc(block, layout, size) }
    }
}
