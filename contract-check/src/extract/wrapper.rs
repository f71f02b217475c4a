//! This program as cargo's `RUSTC_WORKSPACE_WRAPPER`: it stands before rustc for each member.

use std::env;
use std::fs::{self, File};
use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, ExitCode};
use std::time::SystemTime;

use anyhow::{Context, Result};

use super::arguments::Arguments;
use super::environment;
use super::lockfile::may_use_runtime;
use super::unit::{Output, Unit};

/// Holds the path of `Cargo.lock`.
pub const LOCKFILE_VARIABLE: &str = "CONTRACT_CHECK_LOCKFILE";
/// Identifies this build of the checker. Cargo compiles the members again when it changes.
pub const STAMP_VARIABLE: &str = "CONTRACT_CHECK_STAMP";
/// Makes the macros record their items, and leave to the checker what they would assert.
pub const MACRO_VARIABLE: &str = "CONTRACT_CHECK";

/// For each compilation in which the macros record their items.
pub const RECORDING_FLAGS: [&str; 3] = [
    // inventory's macro names systems that this rustc may not know.
    "--check-cfg=cfg(target_os, values(any()))",
    // These symbols spell out the types of a generic function.
    "-Csymbol-mangling-version=v0",
    "-Cdebuginfo=0",
];

pub fn is_called_as_rustc() -> bool {
    let name = env::args_os().next().map(PathBuf::from);
    name.is_some_and(|name| name.file_stem().is_some_and(|stem| stem == "rustc"))
}

pub fn main() -> ExitCode {
    match wrap() {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::FAILURE,
        Err(error) => {
            eprintln!("error: cargo contract-check: {error:#}");
            ExitCode::FAILURE
        }
    }
}

/// Whether rustc succeeded.
fn wrap() -> Result<bool> {
    // Cargo names the compiler first. sccache, asking for a version, does not.
    let mut words = env::args_os().skip(1).peekable();
    let named = words.next_if(|word| !word.to_string_lossy().starts_with(['-', '+']));
    let rustc = PathBuf::from(
        named
            .or_else(|| env::var_os("RUSTC"))
            .unwrap_or_else(|| "rustc".into()),
    );
    let mut command = Command::new(&rustc);
    command.args(words);
    let words = command
        .get_args()
        .map(|word| word.to_string_lossy().into_owned());
    let arguments = Arguments::parse(words)?;
    let environment = environment::from_cargo();
    // Cargo sets these to run a build script. Here they mean that the script has run cargo in turn.
    let is_nested = ["NUM_JOBS", "CARGO_CFG_TARGET_OS"]
        .iter()
        .any(|&name| environment.contains_key(name));
    let output = output_of(&arguments).filter(|_| !is_nested && package_may_use_runtime());
    if output.is_some() {
        command.env(MACRO_VARIABLE, "1").args(RECORDING_FLAGS);
        // Warnings stay visible for editors, but what the macros add must not fail the build.
        command.arg("--cap-lints=warn");
        // The lints read the symbols. Asked to strip just debug information, mold 1.10 strips all.
        command.arg("-Cstrip=none");
    }
    // A procedural macro may run cargo too.
    let status = command.env_remove("RUSTC_WORKSPACE_WRAPPER").status();
    let status = status.with_context(|| format!("could not start {}", rustc.display()))?;
    if let Some(output) = output.filter(|_| status.success()) {
        depend_on_stamp(&output)?;
        let unit = Unit {
            rustc,
            working_folder: env::current_dir()?,
            arguments,
            environment,
            output,
            compiled_at: SystemTime::now(),
        };
        eprintln!("{}", unit.to_diagnostic()?);
    }
    Ok(status.success())
}

fn package_may_use_runtime() -> bool {
    let cargo_lock = env::var_os(LOCKFILE_VARIABLE).and_then(|path| fs::read_to_string(path).ok());
    let package = env::var("CARGO_PKG_NAME").unwrap_or_default();
    may_use_runtime(&cargo_lock.unwrap_or_default(), &package)
}

/// `None` for a call that compiles no target of the user's, or one that runs in the build.
fn output_of(arguments: &Arguments) -> Option<Output> {
    let name = arguments.values("--crate-name").next()?;
    let has = |option, wanted| arguments.values(option).any(|value| value == wanted);
    let is_build_script = name.starts_with("build_script_")
        && has("--crate-type", "bin")
        && env::var_os("CARGO_BIN_NAME").is_none();
    let is_target = env::var("CARGO_CRATE_NAME").is_ok_and(|wanted| wanted == name)
        && !is_build_script
        && !has("--extern", "proc_macro")
        && arguments
            .values("--emit")
            .any(|kinds| kinds.contains("link"));
    let folder = arguments.values("--out-dir").next().filter(|_| is_target)?;
    let suffix = arguments.codegen("extra-filename").unwrap_or("");
    Some(Output {
        folder: folder.into(),
        stem: format!("{name}{suffix}"),
    })
}

/// Adds the stamp to the dependency file, as rustc does for `env!`.
fn depend_on_stamp(output: &Output) -> Result<()> {
    let stamp = env::var(STAMP_VARIABLE).unwrap_or_default();
    let path = output.file("", "d");
    let file = File::options().append(true).open(&path);
    file.and_then(|mut file| writeln!(file, "\n# env-dep:{STAMP_VARIABLE}={stamp}"))
        .with_context(|| format!("could not write {}", path.display()))
}
