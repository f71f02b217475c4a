//! Reads a `contracts.lock`, and holds the sample manifest against it.

#![no_main]
#![cfg(fuzzing)]

use cargo_contract_check::fuzzing::{LOCK, use_lock};
use libfuzzer_sys::fuzz_target;

fuzz_target!(init: fuzz::seed("lock", "sample", LOCK.as_bytes()), |input: &[u8]| {
    use_lock(input);
});
