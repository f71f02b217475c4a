//! `cargo xtask platforms`: checks the code that a build for this machine leaves out.

use anyhow::{Context, Result};

use crate::rust::{MACOS, WASM, WINDOWS, cargo_for};
use crate::shell;

pub fn run() -> Result<()> {
    // `history` builds Arrow, which is slow, and asks of macOS only what it asks of Linux.
    for (target, features) in [
        (WINDOWS, "--all-features"),
        (MACOS, "--features ecs-runtime/save,ecs-runtime/tracing"),
    ] {
        let packages = "--package ecs-runtime --package cargo-contract-check";
        let check = format!("check --locked {packages} {features}");
        shell::run(&mut cargo_for(target, &check)?)
            .with_context(|| format!("the runtime or the checker does not compile for {target}"))?;
    }

    let clippy = "clippy --locked --package defence --features window --no-deps";
    shell::run(cargo_for(WASM, clippy)?.args(["--", "-D", "warnings"]))
        .context("clippy finds fault with the game's code for the web")
}
