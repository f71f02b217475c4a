//! `cargo xtask toolchains`: the checker's tests, with their fixtures built by a later cargo, under
//! its new build layout. `cargo test` covers this Rust and the old layout.
//!
//! The checker itself is built once, as usual. What varies is the toolchain that it has to drive.

use anyhow::{Context, Result};

use crate::rust::{LATER_RUST, install_later};
use crate::shell::{self, cargo};

pub fn run() -> Result<()> {
    let tools = install_later()?;
    // This Rust has a linker of its own, which it looks for on the path.
    let path = std::env::var_os("PATH").unwrap_or_default();
    let path = std::env::join_paths(std::env::split_paths(&path).chain([tools.clone()]))?;
    // With the whole workspace selected, this shares the build of `cargo test --workspace`.
    let mut tests = cargo("test --locked --workspace --test checker");
    // These are slow, and are about the manual's and the examples' own code, not about driving cargo.
    tests.arg("--");
    for module in ["guides::", "manual::", "defence::", "rewind::"] {
        tests.args(["--skip", module]);
    }
    tests.env("FIXTURE_TOOLCHAIN", tools).env("PATH", path);
    shell::run(tests.env("FIXTURE_NEW_LAYOUT", "1")).with_context(|| {
        format!("the checker's tests did not pass on Rust {LATER_RUST}, under the new build layout")
    })
}
