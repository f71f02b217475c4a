//! `cargo xtask bench`: builds and runs the benchmark, which is a workspace of its own.

use std::num::NonZeroUsize;

use anyhow::Result;

use crate::shell::{self, cargo};

#[derive(clap::Args)]
pub struct Options {
    /// Measure only what has a name that starts with one of these, such as `frames` (the whole
    /// frames in each build), `speed` (every other race), `tree`, `move-10k` or `build`.
    filters: Vec<String>,
    /// How many times each workload is sampled.
    #[arg(long)]
    rounds: Option<NonZeroUsize>,
    /// Write the results into docs/performance.md, without our targets. `speed` also draws its chart.
    #[arg(long)]
    publish: bool,
}

pub fn run(options: &Options) -> Result<()> {
    let mut command = cargo("run --release --manifest-path benches/Cargo.toml --features flecs --");
    command.args(&options.filters);
    if let Some(rounds) = options.rounds {
        command.args(["--rounds", &rounds.to_string()]);
    }
    if options.publish {
        command.arg("--publish");
    }
    shell::run(&mut command)
}
