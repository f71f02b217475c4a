//! `cargo xtask platforms`: checks the code that a build for this machine leaves out.

use anyhow::{Context, Result};

use crate::rust::{MACOS, WASM, WINDOWS, cargo_for};
use crate::shell;

pub fn run() -> Result<()> {
    // Under the profile of the page's build, these share its procedural macros.
    let check = "check --locked --profile game --all-features \
                 --package ecs-runtime --package cargo-contract-check";
    shell::run(&mut cargo_for(&[WINDOWS, MACOS], check)?)
        .context("the runtime or the checker does not compile for Windows or macOS")?;

    let clippy = "clippy --locked --profile game --package defence --features window --no-deps";
    shell::run(cargo_for(&[WASM], clippy)?.args(["--", "-D", "warnings"]))
        .context("clippy finds fault with the game's code for the web")
}
