//! Loads a save, and goes on with its world.

#![no_main]

use libfuzzer_sys::{fuzz_mutator, fuzz_target};

fuzz_target!(init: fuzz::save::write_seeds(), |input: &[u8]| fuzz::save::run(input));

fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    fuzz::mutate::cbor(data, size, max_size, seed)
});
