//! `cargo xtask fuzz`: feeds made-up files to the readers, under AddressSanitizer.

use std::process::Command;

use anyhow::{Context, Result};

use crate::shell::{self, cargo};

const CARGO_FUZZ: &str = "cargo-fuzz@0.13.2";
const TARGETS: [&str; 4] = ["save", "history", "manifest", "lock"];

#[derive(clap::Args)]
pub struct Options {
    /// The reader to fuzz.
    #[arg(default_value = "all", value_parser = names())]
    target: String,
    /// How long each target runs.
    #[arg(default_value_t = 180, value_parser = clap::value_parser!(u32).range(1..))]
    seconds: u32,
}

fn names() -> Vec<&'static str> {
    [&["all"][..], &TARGETS].concat()
}

pub fn run(options: &Options) -> Result<()> {
    let version = cargo("fuzz --version").output();
    if !version.is_ok_and(|output| output.status.success()) {
        shell::run(&mut cargo(&format!(
            "install --locked --debug {CARGO_FUZZ}"
        )))?;
    }
    for target in TARGETS {
        if options.target == "all" || options.target == target {
            shell::run(&mut command(target, options.seconds))
                .with_context(|| format!("the `{target}` target did not pass"))?;
        }
    }
    Ok(())
}

fn command(target: &str, seconds: u32) -> Command {
    // The inputs are a few kilobytes, so these limits on time and memory are far out of proportion.
    // With this much code, the entropic choice of inputs would take most of the time.
    let mut command = cargo(&format!(
        "fuzz run --dev --target-dir target/fuzz {target} -- -max_total_time={seconds} \
         -max_len=32768 -len_control=0 -timeout=30 -malloc_limit_mb=256 \
         -entropic=0 -print_funcs=0"
    ));
    // Sanitizers are unstable, and this lets the stable compiler use one.
    command.env("RUSTC_BOOTSTRAP", "1");
    command.env_remove("CARGO_ENCODED_RUSTFLAGS");
    command
}
