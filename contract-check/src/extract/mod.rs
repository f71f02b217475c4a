//! Takes the manifests out of compiled code.
//!
//! Cargo builds the workspace with this program as the `wrapper` round rustc, which reports a
//! `unit` for each target. A `probe` linked to each unit prints what the macros recorded, and
//! the `symbols` of each binary say what its code can spawn and attach.

mod arguments;
mod build;
mod build_only;
mod coverage;
mod environment;
mod install;
mod lockfile;
mod probe;
mod symbols;
mod unit;
pub mod wrapper;

use std::fs::{self, File};
use std::path::Path;

use anyhow::{Context, Result};

use crate::cli::Cli;
use crate::report::Reporter;
use crate::subject::{Merger, Subject};
use crate::workspace::Workspace;

/// The runtime's package, and its crate.
const RUNTIME_PACKAGE: &str = "ecs-runtime";
const RUNTIME_CRATE: &str = "ecs_runtime";

pub fn extract(cli: &Cli, workspace: &Workspace, reporter: &mut Reporter) -> Result<Subject> {
    let metadata = workspace
        .metadata
        .as_ref()
        .context("there is no Cargo.toml")?;
    let folder = metadata.target_directory.join("contract-check");
    // Cargo's own lock ends with the build, and the probes still need what it built.
    let lock = make_target_folder(metadata.target_directory.as_ref())
        .and_then(|()| fs::create_dir_all(&folder))
        .and_then(|()| File::create(folder.join(".checker-lock")))
        .with_context(|| format!("could not write to {folder}"))?;
    if let Err(fs::TryLockError::WouldBlock) = lock.try_lock() {
        reporter.status("Blocking", "waiting for another cargo contract-check");
        lock.lock()
            .context("could not wait for the other checker")?;
    }

    let build = build::build(cli, metadata, folder.as_std_path(), reporter)?;
    let probed = probe::probe_all(&build)?.into_iter();
    let (programs, old_runtimes): (Vec<_>, Vec<_>) = probed
        .map(|each| (each.program, each.has_old_runtime))
        .unzip();
    let (program, merger) = Merger::merge(programs);
    let mut coverage = coverage::of_crates(&program, &merger, &build, &metadata.packages);
    coverage::add_evidence(&mut coverage, &program, &merger, &build, &old_runtimes);
    Ok(Subject { program, coverage })
}

/// Cargo tags the target folder for backup tools only if it is the one to make it.
fn make_target_folder(folder: &Path) -> std::io::Result<()> {
    if folder.exists() {
        return Ok(());
    }
    fs::create_dir_all(folder)?;
    fs::write(
        folder.join("CACHEDIR.TAG"),
        "Signature: 8a477f597d28d172789f06886806bc55\n",
    )
}
