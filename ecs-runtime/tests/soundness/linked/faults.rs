//! Making the `Drop`, `Hash`, `Eq` and `Clone` of this thread's components misbehave.

use std::cell::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind};

use crate::ledger::{explode, is_explosion};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fault {
    None,
    /// Every `Drop` panics.
    Drops,
    /// After this many calls of `Hash`, `Eq` or `Clone`, the next one panics.
    KeyCall(u8),
}

thread_local! {
    static FAULT: Cell<Fault> = const { Cell::new(Fault::None) };
    /// Whether `Hash` and `Eq` answer at random.
    pub static KEYS_LIE: Cell<bool> = const { Cell::new(false) };
}

/// `None` if the fault made the action panic.
pub fn with_fault<R>(fault: Fault, action: impl FnOnce() -> R) -> Option<R> {
    FAULT.set(fault);
    let result = catch_unwind(AssertUnwindSafe(action));
    FAULT.set(Fault::None);
    result
        .map_err(|payload| assert!(is_explosion(&*payload)))
        .ok()
}

pub fn on_drop() {
    // Rust itself aborts on a second panic in a tuple of components.
    if FAULT.get() == Fault::Drops && !std::thread::panicking() {
        explode();
    }
}

pub fn on_key_call() {
    match FAULT.get() {
        Fault::KeyCall(0) => explode(),
        Fault::KeyCall(left) => FAULT.set(Fault::KeyCall(left - 1)),
        _ => {}
    }
}

/// The truth, or if keys lie a random number below 3.
pub fn answer(truth: u8) -> u8 {
    if KEYS_LIE.get() {
        fastrand::u8(..3)
    } else {
        truth
    }
}
