//! This program as cargo's `RUSTC_WORKSPACE_WRAPPER`: it stands before rustc for each member.

use std::env;
use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};

use anyhow::{Context, Result, ensure};

use super::arguments::{Arguments, rustc_with_file};
use super::lockfile::may_use_runtime;
use super::unit::Unit;

/// Holds the path of `Cargo.lock`.
pub const LOCKFILE_VARIABLE: &str = "CONTRACT_CHECK_LOCKFILE";
/// Identifies this build of the checker. Cargo compiles the members again when it changes.
pub const STAMP_VARIABLE: &str = "CONTRACT_CHECK_STAMP";
/// Makes the macros record their items, and leave to the checker what they would assert.
const MACRO_VARIABLE: &str = "CONTRACT_CHECK";

/// Gives this program a second name, `rustc`, under which it acts as the wrapper. A user's own
/// `RUSTC_WRAPPER` is handed it as the compiler, and sccache refuses a name that it does not know.
pub fn install(checker: &Path, folder: &Path) -> Result<PathBuf> {
    let folder = folder.join("wrapper");
    let wrapper = folder
        .join("rustc")
        .with_extension(env::consts::EXE_EXTENSION);
    // Writing through an old link would change the checker itself.
    let installed = fs::create_dir_all(&folder)
        .and_then(|()| {
            if wrapper.exists() {
                fs::remove_file(&wrapper)
            } else {
                Ok(())
            }
        })
        .and_then(|()| {
            fs::hard_link(checker, &wrapper).or_else(|_| fs::copy(checker, &wrapper).map(drop))
        });
    installed.with_context(|| format!("could not write {}", wrapper.display()))?;
    Ok(wrapper)
}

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
    let mut run = |flags: &[&str], recording: bool| {
        if recording {
            command.env(MACRO_VARIABLE, "1");
        }
        let status = command.args(flags).status();
        let status = status.with_context(|| format!("could not start {}", rustc.display()))?;
        anyhow::Ok(status.success())
    };
    let Some(output) = Output::of(&arguments) else {
        return run(&[], false);
    };
    let cargo_lock = env::var_os(LOCKFILE_VARIABLE).and_then(|path| fs::read_to_string(path).ok());
    let package = env::var("CARGO_PKG_NAME").unwrap_or_default();
    if !may_use_runtime(&cargo_lock.unwrap_or_default(), &package) {
        return run(&[], false);
    }

    // Warnings stay visible for editors, but what the macros add here must not fail the build.
    let flags = [
        "--cap-lints=warn",
        // inventory's macro names systems that this rustc may not know.
        "--check-cfg=cfg(target_os, values(any()))",
        "-Csymbol-mangling-version=v0",
        "-Cdebuginfo=0",
        "-Cstrip=debuginfo",
    ];
    if !run(&flags, true)? {
        return Ok(false);
    }
    output.depend_on_stamp()?;
    // Cargo sets this variable for integration tests and benchmarks, and not for unit tests.
    let is_unit_test = arguments.is_test() && env::var_os("CARGO_TARGET_TMPDIR").is_none();
    if !is_unit_test {
        eprintln!("{}", unit(rustc, &arguments, &output)?.to_diagnostic()?);
    }
    Ok(true)
}

/// Where rustc puts a target's files.
struct Output {
    folder: PathBuf,
    stem: String,
}

impl Output {
    /// `None` for a call that compiles no target of the user's, or one that runs in the build.
    fn of(arguments: &Arguments) -> Option<Self> {
        let name = arguments.values("--crate-name").next()?;
        let is_target = env::var("CARGO_CRATE_NAME").is_ok_and(|wanted| wanted == name)
            && !name.starts_with("build_script_")
            && !arguments
                .values("--extern")
                .any(|name| name == "proc_macro")
            && arguments
                .values("--emit")
                .any(|kinds| kinds.contains("link"));
        let folder = arguments.values("--out-dir").next().filter(|_| is_target)?;
        Some(Self {
            folder: folder.into(),
            stem: format!(
                "{name}{}",
                arguments.codegen("extra-filename").unwrap_or("")
            ),
        })
    }

    fn file(&self, prefix: &str, extension: &str) -> PathBuf {
        self.folder
            .join(format!("{prefix}{}.{extension}", self.stem))
    }

    /// Adds the stamp to the dependency file, as rustc does for `env!`.
    fn depend_on_stamp(&self) -> Result<()> {
        let stamp = env::var(STAMP_VARIABLE).unwrap_or_default();
        let path = self.file("", "d");
        let file = File::options().append(true).open(&path);
        file.and_then(|mut file| writeln!(file, "\n# env-dep:{STAMP_VARIABLE}={stamp}"))
            .with_context(|| format!("could not write {}", path.display()))
    }
}

fn unit(rustc: PathBuf, arguments: &Arguments, output: &Output) -> Result<Unit> {
    let scratch = output.file("", "contract-check");
    let is_rlib = arguments
        .values("--crate-type")
        .any(|kind| matches!(kind, "lib" | "rlib"));
    let rlib = if is_rlib {
        output.file("lib", "rlib")
    } else {
        compile_as_rlib(&rustc, arguments, &scratch)?
    };
    let linking = arguments.only(&["-C", "-L", "-Z", "--target", "--sysroot"]);
    let mut link_arguments = linking
        .without(&[
            "metadata",
            "extra-filename",
            "incremental",
            "linker-plugin-lto",
        ])
        .words();
    // Under link-time optimisation, libraries hold bitcode that only rustc can link.
    if arguments.values("-C").any(|key| key == "linker-plugin-lto") {
        link_arguments.push("-Clto=thin".into());
    }
    let externs = arguments
        .values("--extern")
        .filter_map(|value| value.split_once('='));
    Ok(Unit {
        rustc,
        working_folder: env::current_dir()?,
        rlib,
        scratch,
        link_arguments,
        externs: externs.map(|(_, path)| path.into()).collect(),
    })
}

/// Compiles a binary or a cdylib once more, in a form that a probe can link without its `main`.
fn compile_as_rlib(rustc: &Path, arguments: &Arguments, scratch: &Path) -> Result<PathBuf> {
    fs::create_dir_all(scratch)?;
    let rlib = scratch.join("libsubject.rlib");
    let replaced = [
        "--crate-type",
        "--emit",
        "--out-dir",
        "--error-format",
        "--json",
        "--cap-lints",
        "extra-filename",
        "incremental",
        "lto",
    ];
    let words = arguments.without(&replaced).without_test().words();
    let mut command = rustc_with_file(rustc, &words, &scratch.join("subject.args"))?;
    command.args(["--crate-type=rlib", "--cap-lints=allow", "-Cdebuginfo=0"]);
    if arguments.codegen("incremental").is_some() {
        command.arg(format!(
            "-Cincremental={}",
            scratch.join("incremental").display()
        ));
    }
    let output = command
        .arg("-o")
        .arg(&rlib)
        .env(MACRO_VARIABLE, "1")
        .output()?;
    ensure!(
        output.status.success(),
        "could not compile the target as a library, without `cfg(test)`:\n{}",
        String::from_utf8_lossy(&output.stderr)
    );
    Ok(rlib)
}
