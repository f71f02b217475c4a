//! `cargo xtask sanitize`: the runtime's tests under AddressSanitizer, which also reports leaks.

use anyhow::{Context, Result};

use crate::shell::{self, cargo};

pub fn run() -> Result<()> {
    // With a target named, the flags stay off build scripts and macros, which could not load.
    let mut tests = cargo(
        "test --locked --package ecs-runtime --features history,tracing --tests \
         --target host-tuple --target-dir target/sanitize",
    );
    // Sanitizers are unstable, and this lets the stable compiler use one.
    tests.env("RUSTC_BOOTSTRAP", "1");
    // The `cfg` leaves no spare bytes around a column, where an overrun would go unseen.
    let flags = "-Zsanitizer=address --cfg ecs_runtime_sanitize";
    tests.env("RUSTFLAGS", flags);
    tests.env_remove("CARGO_ENCODED_RUSTFLAGS");
    // Stands in for `ulimit -v` in the tests of damaged files.
    tests.env("ASAN_OPTIONS", "max_allocation_size_mb=1024");
    // Queries then run the loops of a release build, which have most of the `unsafe` code.
    tests.env("CARGO_PROFILE_TEST_DEBUG_ASSERTIONS", "false");
    tests.env("CARGO_INCREMENTAL", "0");
    shell::run(&mut tests).context("the tests did not pass under AddressSanitizer")
}
