//! Finishing a job although user code panics in the middle of it.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

/// Holds back the first panic of several steps, so that the remaining steps still run.
#[derive(Default)]
#[must_use = "a held panic is lost unless it is resumed"]
pub struct HeldPanic(Option<Box<dyn Any + Send>>);

impl HeldPanic {
    #[inline]
    pub fn run<R>(&mut self, step: impl FnOnce() -> R) -> Option<R> {
        match catch_unwind(AssertUnwindSafe(step)) {
            Ok(value) => return Some(value),
            Err(payload) if self.0.is_none() => self.0 = Some(payload),
            Err(payload) => discard(payload),
        }
        None
    }

    #[inline]
    pub fn is_held(&self) -> bool {
        self.0.is_some()
    }

    #[inline]
    pub fn resume(self) {
        if let Some(payload) = self.0 {
            resume_unwind(payload);
        }
    }

    /// For a `Drop`, where a second panic would abort the process.
    pub fn resume_unless_unwinding(self) {
        if std::thread::panicking() {
            self.discard();
        } else {
            self.resume();
        }
    }

    /// For when an earlier panic is the one to report.
    #[inline]
    pub fn discard(self) {
        if let Some(payload) = self.0 {
            discard(payload);
        }
    }
}

/// Empties a list one item at a time: in `Vec::clear`, a second `Drop` that panics would abort.
pub(crate) fn drop_each<T>(list: &mut Vec<T>, panic: &mut HeldPanic) {
    while std::mem::needs_drop::<T>() && !list.is_empty() {
        panic.run(|| list.truncate(list.len() - 1));
    }
    list.clear();
}

/// Dropping a payload can itself panic, with a new payload.
#[cold]
fn discard(mut payload: Box<dyn Any + Send>) {
    while let Err(next) = catch_unwind(AssertUnwindSafe(|| drop(payload))) {
        payload = next;
    }
}
