//! Reads a history folder, forks it, and goes on with its world.

#![no_main]

use libfuzzer_sys::{fuzz_mutator, fuzz_target};

fuzz_target!(
    init: {
        // libFuzzer's hook aborts at any panic, and the runtime catches the Parquet reader's. One
        // that leaves the target still aborts.
        drop(std::panic::take_hook());
        fuzz::folder::write_seeds();
    },
    |input: &[u8]| fuzz::folder::run(input)
);

fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    fuzz::mutate::cbor(data, size, max_size, seed)
});
