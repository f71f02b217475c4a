//! Measurements that are programs of their own, so that the race builds none of their features.

use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};

/// Runs a package of the benchmark, and gives what it printed.
pub fn run(package: &str) -> Result<String> {
    let output = Command::new(std::env::var_os("CARGO").unwrap_or_else(|| "cargo".into()))
        .args(["run", "--release", "--package", package])
        .args(["--target-dir", "target/programs"])
        .current_dir(crate::root().join("benches"))
        .stderr(Stdio::inherit())
        .output()
        .context("could not start cargo")?;
    ensure!(output.status.success(), "the program `{package}` failed");
    Ok(String::from_utf8(output.stdout)?)
}
