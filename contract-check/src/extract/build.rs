//! Runs `cargo build` with the wrapper in place, and gathers what it made.

use std::collections::BTreeSet;
use std::io::{BufRead, BufReader, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::process::{ChildStderr, Command, Stdio};

use anyhow::{Context, Result, ensure};
use cargo_metadata::{Artifact, CrateType, Metadata, PackageId, Target};
use serde::Deserialize;
use serde_json::Value;

use super::RUNTIME_CRATE;
use super::environment::{self, DIGESTS_VARIABLE};
use super::install::{Installed, install};
use super::unit::Unit;
use super::wrapper::{LOCKFILE_VARIABLE, STAMP_VARIABLE};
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

/// One target, and how cargo compiled it.
pub struct Built {
    pub package: PackageId,
    pub target: Target,
    pub unit: Unit,
}

impl Built {
    /// Whether this is a library, binary or example that was compiled for the tests in it.
    fn is_unit_test(&self) -> bool {
        let arguments = &self.unit.arguments;
        // Cargo names a crate type for all but tests, with or without a harness.
        let is_test = arguments.values("--crate-type").next().is_none();
        is_test && !self.target.is_test() && !self.target.is_bench()
    }
}

/// One compiled copy of the runtime.
pub struct Runtime {
    /// Its code and its metadata.
    pub files: Vec<PathBuf>,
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
    let unit_tests: Vec<_> = build.targets.extract_if(.., |x| x.is_unit_test()).collect();
    build.drop_build_only(&unit_tests);
    build.targets.sort_by(|a, b| {
        (&a.target.src_path, &a.unit.output).cmp(&(&b.target.src_path, &b.unit.output))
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
    let Installed { wrapper, stamp } = install(folder)?;
    let build_folder = match &metadata.build_directory {
        Some(shared) if can_share_build_folder(metadata) => shared.as_std_path(),
        _ => folder,
    };
    let lockfile = metadata.workspace_root.join("Cargo.lock");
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
        .args(build_folder_setting(build_folder))
        .env("RUSTC_WORKSPACE_WRAPPER", wrapper)
        .env(DIGESTS_VARIABLE, environment::digests())
        .env(LOCKFILE_VARIABLE, lockfile)
        .env(STAMP_VARIABLE, stamp);
    Ok(command)
}

/// An argument and no variable, since a cargo that a build script runs would inherit a variable,
/// and then wait for ever for this folder's lock.
fn build_folder_setting(folder: &Path) -> Option<String> {
    // The value is a template with no way to escape a brace. Cargo's default then has to do.
    let folder = folder.to_str().filter(|path| !path.contains(['{', '}']))?;
    // A JSON string is a TOML string too.
    Some(format!("--config=build.build-dir={}", Value::from(folder)))
}

/// Sharing the user's build folder reuses their dependencies. It is safe where cargo hashes the
/// wrapper into each member's file names, which it does not for dynamic libraries, nor for
/// executables under MSVC.
fn can_share_build_folder(metadata: &Metadata) -> bool {
    let targets = metadata.packages.iter().flat_map(|each| &each.targets);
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
            let files = artifact.filenames.iter();
            let files = files.filter(|file| matches!(file.extension(), Some("rlib" | "rmeta")));
            let version = artifact.package_id.repr.rsplit(['#', '@']).next()?;
            Some(Runtime {
                files: files.map(Into::into).collect(),
                version: version.to_owned(),
            })
        });
        runtimes
            .filter(|runtime| seen.insert(runtime.files.clone()))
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
