//! `cargo xtask ci`: the checks that CI runs beside the tests.

use anyhow::Result;

use crate::shell::{self, cargo};

pub fn run() -> Result<()> {
    shell::run(&mut cargo("fmt --all --check"))?;
    shell::run(&mut cargo("check --locked --workspace --all-features"))?;
    shell::run(&mut cargo(
        "clippy --locked --workspace --all-features --all-targets -- -D warnings",
    ))?;
    shell::run(
        cargo("doc --locked --workspace --all-features --no-deps")
            .env("RUSTDOCFLAGS", "-D warnings"),
    )
}
