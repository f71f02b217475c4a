//! What the `unsafe` code promises, tried from safe code. These tests assert what they can see
//! themselves, and give AddressSanitizer (`cargo xtask sanitize`) and Miri the rest to see.

mod aliasing;
mod grouped;
mod layouts;
mod ledger;
mod linked;
mod marker_traits;
mod misuse;
mod model;
mod panics;
#[cfg(feature = "history")]
mod saves;
mod shipped_faults;

/// Miri is thousands of times slower, so it gets less to do.
const fn scaled(native: usize, under_miri: usize) -> usize {
    if cfg!(miri) { under_miri } else { native }
}

/// The seeds of the model tests.
fn seeds() -> std::ops::Range<u64> {
    match std::env::var("SOUNDNESS_SEEDS") {
        Ok(seeds) => 0..seeds.parse().expect("SOUNDNESS_SEEDS is a number"),
        Err(_) => 0..scaled(6, 1) as u64,
    }
}

/// More rows than one partition holds.
const MANY: usize = scaled(5000, 1100);
