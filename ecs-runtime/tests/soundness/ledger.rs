//! Counting drops, and panicking on cue.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::Mutex;

/// By ledger and token: how often it was dropped. Tokens own no memory, so that a second drop is
/// counted here rather than corrupting the heap.
static DROPS: Mutex<Vec<Vec<u8>>> = Mutex::new(Vec::new());

/// One test's tokens.
#[derive(Clone, Copy)]
pub struct Ledger(usize);

pub struct Token {
    ledger: Ledger,
    serial: usize,
    explodes: bool,
}

impl Ledger {
    pub fn new() -> Self {
        let mut drops = DROPS.lock().unwrap();
        drops.push(Vec::new());
        Self(drops.len() - 1)
    }

    pub fn token(self) -> Token {
        self.token_that_explodes(false)
    }

    /// A token whose `Drop` panics.
    pub fn bomb(self) -> Token {
        self.token_that_explodes(true)
    }

    pub fn token_that_explodes(self, explodes: bool) -> Token {
        let drops = &mut DROPS.lock().unwrap()[self.0];
        drops.push(0);
        Token {
            ledger: self,
            serial: drops.len() - 1,
            explodes,
        }
    }

    /// How many tokens have not been dropped. Panics if one was dropped twice.
    #[track_caller]
    pub fn alive(self) -> usize {
        let drops = DROPS.lock().unwrap()[self.0].clone();
        assert!(
            drops.iter().all(|&count| count < 2),
            "a value was dropped twice"
        );
        drops.iter().filter(|&&count| count == 0).count()
    }
}

impl Token {
    pub fn is_alive(&self) -> bool {
        DROPS.lock().unwrap()[self.ledger.0][self.serial] == 0
    }
}

impl Clone for Token {
    fn clone(&self) -> Self {
        assert!(self.is_alive());
        self.ledger.token_that_explodes(self.explodes)
    }
}

impl Drop for Token {
    fn drop(&mut self) {
        DROPS.lock().unwrap()[self.ledger.0][self.serial] += 1;
        if self.explodes {
            explode();
        }
    }
}

struct Explosion;

/// Panics without printing.
pub fn explode() -> ! {
    resume_unwind(Box::new(Explosion))
}

pub fn is_explosion(payload: &(dyn Any + Send)) -> bool {
    payload.is::<Explosion>()
}

/// Asserts that the action panics, by [`explode`] and for no other reason.
#[track_caller]
pub fn assert_explodes<R>(action: impl FnOnce() -> R) {
    let result = catch_unwind(AssertUnwindSafe(|| drop(action())));
    assert!(is_explosion(&*result.expect_err("it did not panic")));
}
