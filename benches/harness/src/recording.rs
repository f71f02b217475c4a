//! Runs the `recording` program. It is built apart, so that the race's runtime has no `history`.

use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};

pub fn measure() -> Result<String> {
    let output = Command::new(std::env::var_os("CARGO").unwrap_or_else(|| "cargo".into()))
        .args(["run", "--release", "--package", "recording"])
        .current_dir(crate::root().join("benches"))
        .stderr(Stdio::inherit())
        .output()
        .context("could not start cargo")?;
    ensure!(output.status.success(), "measuring the recording failed");
    Ok(String::from_utf8(output.stdout)?)
}
