//! Measurements that are programs of their own, so that the race builds none of their features.

use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};

/// `cargo run` for a package of the benchmark.
pub fn cargo_run(package: &str, target_folder: &str) -> Command {
    let mut command = Command::new(std::env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
    command.args(["run", "--package", package, "--target-dir", target_folder]);
    command.current_dir(crate::root().join("benches"));
    command
}

/// Runs a package of the benchmark, and gives what it printed.
pub fn run(package: &str) -> Result<String> {
    let output = cargo_run(package, "target/programs")
        .arg("--release")
        .stderr(Stdio::inherit())
        .output()
        .context("could not start cargo")?;
    ensure!(output.status.success(), "the program `{package}` failed");
    Ok(String::from_utf8(output.stdout)?)
}
