//! `cargo xtask toolchains`: the checker's tests, with their fixtures built by a later cargo, under
//! its new build layout. `cargo test` covers this Rust and the old layout.
//!
//! The checker itself is built once, as usual. What varies is the toolchain that it has to drive.

use std::io::ErrorKind;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result, bail};

use crate::shell::{self, cargo, root};

const LATER_RUST: &str = "1.96";

pub fn run() -> Result<()> {
    let tools = install()?;
    // This Rust has a linker of its own, which it looks for on the path.
    let path = std::env::var_os("PATH").unwrap_or_default();
    let path = std::env::join_paths(std::env::split_paths(&path).chain([tools.clone()]))?;
    // With the whole workspace selected, this shares the build of `cargo test --workspace`.
    let mut tests = cargo("test --locked --workspace --test checker");
    tests.env("FIXTURE_TOOLCHAIN", tools).env("PATH", path);
    shell::run(tests.env("FIXTURE_NEW_LAYOUT", "1")).with_context(|| {
        format!("the checker's tests did not pass on Rust {LATER_RUST}, under the new build layout")
    })
}

/// Gives the folder that holds the later cargo and rustc.
fn install() -> Result<PathBuf> {
    let target =
        root().join(std::env::var_os("CARGO_TARGET_DIR").unwrap_or_else(|| "target".into()));
    let prefix = target.join(format!("rust-{LATER_RUST}"));
    let tools = prefix.join(if cfg!(windows) { "Library/bin" } else { "bin" });
    // Written last, so that an installation that was cut short is done again.
    let finished = prefix.join("installed");
    if finished.exists() {
        return Ok(tools);
    }
    let version = Command::new("micromamba").arg("--version").output();
    if version.is_err_and(|error| error.kind() == ErrorKind::NotFound) {
        bail!(
            "micromamba is not on the path, and is needed to install Rust {LATER_RUST} from \
             conda-forge\nhelp: install micromamba, and run `cargo xtask toolchains` again"
        );
    }
    if prefix.exists() {
        std::fs::remove_dir_all(&prefix)?;
    }
    let mut create = Command::new("micromamba");
    create
        .args(["create", "--yes", "--quiet", "--override-channels"])
        .args(["--channel", "conda-forge", "--prefix"])
        .arg(&prefix)
        .arg(format!("rust={LATER_RUST}"));
    shell::run(&mut create)?;
    std::fs::write(finished, "")?;
    Ok(tools)
}
