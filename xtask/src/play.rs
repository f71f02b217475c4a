//! `cargo xtask play`: the game, in a window.

use std::ffi::OsString;

use anyhow::Result;

use crate::shell::{cargo, root};

#[derive(clap::Args)]
#[command(disable_help_flag = true)]
pub struct Options {
    /// Passed to the game, which has a `--help` of its own.
    #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
    arguments: Vec<OsString>,
}

pub fn run(options: &Options) -> Result<()> {
    let mut game = cargo("run --package defence --features window --manifest-path");
    game.arg(root().join("Cargo.toml"))
        .arg("--")
        .args(&options.arguments);
    // The player's paths start where the player is.
    game.current_dir(std::env::current_dir()?);
    // Cargo or the game has said what went wrong.
    std::process::exit(game.status()?.code().unwrap_or(1))
}
