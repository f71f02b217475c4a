//! Finds or installs a Rust that can do what this one cannot.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, bail};

use crate::shell::{self, root};

pub const LATER_RUST: &str = "1.96";
pub const WASM: &str = "wasm32-unknown-unknown";
pub const WINDOWS: &str = "x86_64-pc-windows-msvc";
pub const MACOS: &str = "aarch64-apple-darwin";

/// Whether this Rust has the standard library for that target.
pub fn has_target(target: &str) -> Result<bool> {
    let mut rustc = Command::new(env::var_os("RUSTC").unwrap_or_else(|| "rustc".into()));
    rustc.args(["--print", "target-libdir", "--target", target]);
    let output = rustc.current_dir(root()).output();
    let folder = String::from_utf8(output.context("could not start rustc")?.stdout)?;
    Ok(Path::new(folder.trim_end()).is_dir())
}

/// A cargo command that builds for the target: by this Rust if it can, or else by the later one.
pub fn cargo_for(target: &str, arguments: &str) -> Result<Command> {
    let mut command = if has_target(target)? {
        shell::cargo(arguments)
    } else {
        later_cargo(arguments)?
    };
    command.args(["--target", target]);
    Ok(command)
}

fn later_cargo(arguments: &str) -> Result<Command> {
    let tools = install_later()?;
    // Its folder goes first, so that cargo finds the clippy of the same version.
    let path = env::var_os("PATH").unwrap_or_default();
    let path = env::join_paths([tools.clone()].into_iter().chain(env::split_paths(&path)))?;
    let mut command = Command::new(tools.join("cargo"));
    command
        .args(arguments.split_whitespace())
        .current_dir(root())
        .env("CARGO", tools.join("cargo"))
        .env("RUSTC", tools.join("rustc"))
        .env("PATH", path)
        .env("CARGO_TARGET_DIR", shell::target().join("other-targets"));
    Ok(command)
}

/// Installs the later Rust from conda-forge, with each target above. Gives the folder of its cargo.
pub fn install_later() -> Result<PathBuf> {
    let prefix = shell::target().join(format!("rust-{LATER_RUST}"));
    let tools = prefix.join(if cfg!(windows) { "Library/bin" } else { "bin" });
    let packages = format!("rust={LATER_RUST} rust-std-{WASM} rust-std-{WINDOWS} rust-std-{MACOS}");
    // CI runs two commands at once that both need it.
    fs::create_dir_all(shell::target())?;
    let lock = fs::File::create(prefix.with_added_extension("lock"))?;
    lock.lock()?;
    // Written last, so that an installation that was cut short is done again.
    let finished = prefix.join("installed");
    if fs::read_to_string(&finished).is_ok_and(|installed| installed == packages) {
        return Ok(tools);
    }
    let version = Command::new("micromamba").arg("--version").output();
    if version.is_err_and(|error| error.kind() == ErrorKind::NotFound) {
        bail!(
            "micromamba is not on the path, and is needed to install Rust {LATER_RUST} from \
             conda-forge\nhelp: install micromamba, and run this command again"
        );
    }
    if prefix.exists() {
        fs::remove_dir_all(&prefix)?;
    }
    let mut create = Command::new("micromamba");
    create
        .args(["create", "--yes", "--quiet", "--override-channels"])
        .args(["--channel", "conda-forge", "--prefix"])
        .arg(&prefix)
        .args(packages.split(' '));
    shell::run(&mut create)?;
    fs::write(finished, packages)?;
    Ok(tools)
}
