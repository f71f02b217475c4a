//! Reads manifest JSON, and runs the lints, `lock`, `show`, `why` and `graph` on it.

#![no_main]
#![cfg(fuzzing)]

use cargo_contract_check::fuzzing::{MANIFEST, use_manifest};
use libfuzzer_sys::{fuzz_mutator, fuzz_target};

fuzz_target!(init: fuzz::seed("manifest", "sample", MANIFEST.as_bytes()), |input: &[u8]| {
    use_manifest(input);
});

fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    fuzz::mutate::json(data, size, max_size, seed)
});
