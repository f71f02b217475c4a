//! `cargo xtask ci`: what CI checks beside `cargo test --workspace`.

use anyhow::Result;

use crate::shell::{self, cargo};

const CHECKS: &[&str] = &[
    "fmt --all --check",
    "check --locked --workspace --all-features",
    "clippy --locked --workspace --all-features --all-targets -- -D warnings",
    "fmt --all --check --manifest-path benches/Cargo.toml",
    "clippy --locked --workspace --all-targets --manifest-path benches/Cargo.toml --target-dir target -- -D warnings",
    "fmt --check --manifest-path fuzz/Cargo.toml",
    "clippy --locked --no-default-features --manifest-path fuzz/Cargo.toml --target-dir target -- -D warnings",
    "doc --locked --workspace --all-features --no-deps",
    // The workspace's tests build the runtime with one set of features, which is neither of these.
    // `sanitize` runs the tests of `tracing`.
    "test --locked --package ecs-runtime --no-default-features --tests",
    "clippy --locked --package ecs-runtime --no-default-features --features save --all-targets -- -D warnings",
    // A debug build has plain loops, and none of those that vectorise.
    "test --locked --release --package optimised-tests",
    // The hygiene matrix, which is too slow for `cargo test`.
    "test --locked --workspace --test hygiene -- --ignored",
];

pub fn run() -> Result<()> {
    for check in CHECKS {
        shell::run(cargo(check).env("RUSTDOCFLAGS", "-D warnings"))?;
    }
    Ok(())
}
