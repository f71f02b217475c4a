//! Runs `cargo build` with the wrapper in place, and gathers what it made.

use std::collections::BTreeSet;
use std::io::{BufRead, BufReader, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::process::{ChildStderr, Command, Stdio};
use std::time::UNIX_EPOCH;

use anyhow::{Context, Result, ensure};
use cargo_metadata::{Artifact, CrateType, Metadata, PackageId, Target};
use serde::Deserialize;
use serde_json::Value;

use super::RUNTIME_CRATE;
use super::unit::Unit;
use super::wrapper::{self, LOCKFILE_VARIABLE, STAMP_VARIABLE};
use crate::cli::Cli;
use crate::report::Reporter;
use crate::workspace::cargo;

#[derive(Default)]
pub struct Build {
    /// The members' targets that may have contracts, in a stable order.
    pub targets: Vec<Built>,
    /// All that cargo built or found fresh, but for unit tests.
    pub artifacts: Vec<Artifact>,
}

pub struct Built {
    pub package: PackageId,
    pub target: Target,
    pub unit: Unit,
}

/// One compiled copy of the runtime.
pub struct Runtime {
    pub rlib: PathBuf,
    pub version: String,
}

pub fn build(
    cli: &Cli,
    metadata: &Metadata,
    folder: &Path,
    reporter: &mut Reporter,
) -> Result<Build> {
    let mut command = command(cli, metadata, folder, reporter.wants_color())?;
    // Cargo keeps a terminal to itself, for its progress bar.
    if reporter.is_for_program() && !std::io::stderr().is_terminal() {
        command.stderr(Stdio::piped());
    }
    let mut child = command
        .stdout(Stdio::piped())
        .spawn()
        .context("could not start cargo")?;
    let stderr = child.stderr.take();
    let relay = stderr.map(|stderr| std::thread::spawn(|| relay(stderr)));
    let lines = BufReader::new(child.stdout.take().context("cargo has no output")?).split(b'\n');
    let mut build = Build::default();
    let read = lines
        .into_iter()
        .try_for_each(|line| build.read(&String::from_utf8_lossy(&line?), reporter));
    let status = child.wait()?;
    read?;
    let reason = relay.and_then(|relay| relay.join().ok());
    if !status.success() {
        reporter.cargo_failed(reason.unwrap_or_default());
    }
    ensure!(
        status.success(),
        "could not check the contracts, because the build failed"
    );
    build.targets.sort_by(|a, b| {
        (&a.target.src_path, &a.unit.rlib).cmp(&(&b.target.src_path, &b.unit.rlib))
    });
    Ok(build)
}

/// Passes cargo's standard error on, and gives what it said from its first error onwards.
fn relay(stderr: ChildStderr) -> String {
    /// A build script that fails can print without end.
    const KEPT_BYTES: usize = 16 << 10;
    let mut reason = String::new();
    for line in BufReader::new(stderr).split(b'\n').map_while(Result::ok) {
        let line = String::from_utf8_lossy(&line) + "\n";
        drop(std::io::stderr().write_all(line.as_bytes()));
        let line = anstream::adapter::strip_str(&line).to_string();
        if (line.starts_with("error") || !reason.is_empty()) && reason.len() < KEPT_BYTES {
            reason += &line;
        }
    }
    reason
}

fn command(cli: &Cli, metadata: &Metadata, folder: &Path, colored: bool) -> Result<Command> {
    let checker = std::env::current_exe().context("could not find this program's own file")?;
    let modified = checker.metadata()?.modified()?.duration_since(UNIX_EPOCH);
    let stamp = format!(
        "{}-{}",
        env!("CARGO_PKG_VERSION"),
        modified.unwrap_or_default().as_secs()
    );
    let build_folder = match &metadata.build_directory {
        Some(shared) if can_share_build_folder(metadata) => shared.as_std_path(),
        _ => folder,
    };
    let mut command = cargo("build", cli);
    command
        .args(cli.cargo.for_build())
        .args(cli.quiet.then_some("--quiet"))
        .args(cli.color_choice().map(|choice| format!("--color={choice}")))
        .arg("--message-format")
        .arg(if colored {
            "json-diagnostic-rendered-ansi"
        } else {
            "json"
        })
        .arg("--target-dir")
        .arg(folder)
        .env("CARGO_BUILD_BUILD_DIR", build_folder)
        .env(
            "RUSTC_WORKSPACE_WRAPPER",
            wrapper::install(&checker, folder)?,
        )
        .env(
            LOCKFILE_VARIABLE,
            metadata.workspace_root.join("Cargo.lock"),
        )
        .env(STAMP_VARIABLE, stamp);
    Ok(command)
}

/// Sharing the user's build folder reuses their dependencies. It is safe where cargo hashes the
/// wrapper into each member's file names, which it does not for dynamic libraries, nor for
/// executables under MSVC.
fn can_share_build_folder(metadata: &Metadata) -> bool {
    let targets = metadata
        .packages
        .iter()
        .flat_map(|package| &package.targets);
    let mut kinds = targets.flat_map(|target| &target.crate_types);
    !cfg!(windows) && !kinds.any(|kind| matches!(kind, CrateType::CDyLib | CrateType::DyLib))
}

impl Build {
    fn read(&mut self, line: &str, reporter: &mut Reporter) -> Result<()> {
        // A procedural macro can print anything.
        let Ok(message @ Value::Object(_)) = serde_json::from_str(line) else {
            eprintln!("{line}");
            return Ok(());
        };
        if let Some(unit) = Unit::from_diagnostic(&message["message"]) {
            self.targets.push(Built {
                package: PackageId::deserialize(&message["package_id"])?,
                target: Target::deserialize(&message["target"])?,
                unit: unit?,
            });
            return Ok(());
        }
        if message["reason"] == "compiler-artifact" {
            let artifact = Artifact::deserialize(&message)?;
            let target = &artifact.target;
            if !artifact.profile.test || target.is_test() || target.is_bench() {
                self.artifacts.push(artifact);
            }
        }
        reporter.cargo_message(line, &message)
    }

    pub fn runtimes(&self) -> Vec<Runtime> {
        let mut seen = BTreeSet::new();
        let artifacts = self.artifacts.iter();
        let runtimes = artifacts.filter(|artifact| artifact.target.name == RUNTIME_CRATE);
        let runtimes = runtimes.filter_map(|artifact| {
            // The rlib that cargo lists may be a copy. The original lies beside the metadata.
            let file = |kind| {
                artifact
                    .filenames
                    .iter()
                    .find(|file| file.extension() == Some(kind))
            };
            let rlib = file("rmeta").or(file("rlib"))?.with_extension("rlib");
            let version = artifact.package_id.repr.rsplit(['#', '@']).next()?;
            Some(Runtime {
                rlib: rlib.into(),
                version: version.to_owned(),
            })
        });
        runtimes
            .filter(|runtime| seen.insert(runtime.rlib.clone()))
            .collect()
    }

    pub fn artifact(&self, package: &PackageId, target: &Target) -> Option<&Artifact> {
        self.artifacts.iter().find(|artifact| {
            let built = &artifact.target;
            artifact.package_id == *package
                && built.name == target.name
                && built.kind == target.kind
        })
    }
}
