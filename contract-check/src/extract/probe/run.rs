//! Runs a probe where it can find the dynamic libraries that it was linked to.

use std::env::consts::{DLL_SUFFIX, OS};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Stdio;

use anyhow::{Context, Result, anyhow};

use crate::extract::unit::Unit;

const CROSS_HELP: &str = "help: if cargo builds for another platform, pass `--target host-tuple`";

/// The manifest that the probe prints.
pub fn run(unit: &Unit, probe: &Path) -> Result<String> {
    let variable = match OS {
        "windows" => "PATH",
        "macos" => "DYLD_FALLBACK_LIBRARY_PATH",
        _ => "LD_LIBRARY_PATH",
    };
    let mut folders = link_folders(unit);
    folders.extend(searched_folders(OS, value_of(unit, variable)));
    // A folder whose name has the separator in it cannot be listed.
    folders.retain(|folder| std::env::join_paths([folder]).is_ok());
    let output = unit
        .command(probe)
        .current_dir(unit.scratch())
        .env(variable, std::env::join_paths(folders)?)
        .stdin(Stdio::null())
        .output()
        .map_err(|error| anyhow!("could not run what was built: {error}\n{CROSS_HELP}"))?;
    // Other crates' constructors may print too, and their destructors may fail afterwards.
    let printed = String::from_utf8_lossy(&output.stdout);
    let json = printed
        .lines()
        .find_map(|line| Some(&line[line.find("{\"version\"")?..]));
    json.map(String::from).with_context(|| {
        let complaint = String::from_utf8_lossy(&output.stderr);
        let status = output.status;
        format!("the probe printed no manifest, and ended with {status}:\n{complaint}")
    })
}

fn value_of(unit: &Unit, variable: &str) -> Option<OsString> {
    let from_cargo = unit.environment.get(variable).map(OsString::from);
    from_cargo.or_else(|| std::env::var_os(variable))
}

/// Where the loader looks when its variable has this value.
fn searched_folders(os: &str, value: Option<OsString>) -> Vec<PathBuf> {
    match value.filter(|value| !value.is_empty()) {
        Some(value) => std::env::split_paths(&value).collect(),
        // These hold only while the variable is not set.
        None if os == "macos" => {
            let home = std::env::home_dir().map(|home| home.join("lib"));
            let system = ["/usr/local/lib", "/usr/lib"].map(PathBuf::from);
            home.into_iter().chain(system).collect()
        }
        None => Vec::new(),
    }
}

/// The folders in which the linker may have found a dynamic library.
fn link_folders(unit: &Unit) -> Vec<PathBuf> {
    let searched = unit.arguments.values("-L");
    let searched = searched.map(|value| value.split_once('=').map_or(value, |(_, path)| path));
    let mut folders: Vec<_> = searched.map(PathBuf::from).collect();
    folders.extend(unit.externs().filter_map(Path::parent).map(PathBuf::from));
    let listed = value_of(unit, "LIBRARY_PATH");
    folders.extend(listed.iter().flat_map(std::env::split_paths));
    // The standard library, for `-Cprefer-dynamic`.
    let mut rustc = unit.command(&unit.rustc);
    rustc.args(unit.arguments.only(&["--target", "--sysroot"]).words());
    if let Ok(output) = rustc.arg("--print=target-libdir").output() {
        folders.push(String::from_utf8_lossy(&output.stdout).trim().into());
    }
    // Cargo may give a folder for each dependency, which is more than a variable can hold.
    let mut useful = Vec::new();
    for folder in folders.iter().map(|each| unit.working_folder.join(each)) {
        if !useful.contains(&folder) && has_dynamic_library(&folder) {
            useful.push(folder);
        }
    }
    useful
}

fn has_dynamic_library(folder: &Path) -> bool {
    let mut entries = folder.read_dir().into_iter().flatten().flatten();
    entries.any(|entry| entry.file_name().to_string_lossy().contains(DLL_SUFFIX))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn macos_keeps_its_default_folders() {
        assert!(searched_folders("macos", None).contains(&"/usr/local/lib".into()));
        assert_eq!(
            searched_folders("macos", Some("a".into())),
            [Path::new("a")]
        );
        assert!(searched_folders("linux", None).is_empty());
    }
}
