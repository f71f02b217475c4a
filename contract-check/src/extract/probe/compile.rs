//! The probe's two calls of rustc. Each is cargo's own call for the target, in the same folder and
//! environment, with only the arguments changed that say what to make.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::stand_ins::StandIns;
use crate::extract::arguments::Arguments;
use crate::extract::build::{Built, Runtime};
use crate::extract::unit::{Output, Unit};
use crate::extract::wrapper::{MACRO_VARIABLE, RECORDING_FLAGS};

/// The arguments that say which files rustc makes, and how it reports to cargo.
const OUTPUT_ARGUMENTS: [&str; 9] = [
    "--crate-type",
    "--test",
    "--emit",
    "--out-dir",
    "--error-format",
    "--json",
    "--cap-lints",
    "extra-filename",
    "incremental",
];

/// The files of the target as a Rust library. Any other kind of target is compiled once more, so
/// that a probe can link it without running its `main`.
pub fn library(built: &Built, stand_ins: &StandIns) -> Result<Vec<PathBuf>> {
    let (unit, arguments) = (&built.unit, &built.unit.arguments);
    let mut kinds = arguments.values("--crate-type");
    if kinds.any(|kind| matches!(kind, "lib" | "rlib")) {
        return Ok(unit.output.library());
    }
    let name = arguments.values("--crate-name").next().unwrap_or_default();
    let output = Output {
        folder: unit.scratch(),
        stem: name.into(),
    };
    let mut words = stand_ins.arguments();
    let kept = arguments.without(&OUTPUT_ARGUMENTS).without(&["lto"]);
    words.extend(kept.words());
    words.extend(["--crate-type=rlib", "--emit=metadata,link"].map(String::from));
    words.push(format!("--out-dir={}", output.folder.display()));
    // `--test` implies this, and without it rustc only leaves out the `#[test]` functions.
    words.extend(arguments.is_test().then(|| "--cfg=test".into()));
    if arguments.codegen("incremental").is_some() {
        let folder = output.folder.join("incremental");
        words.push(format!("-Cincremental={}", folder.display()));
    }
    rustc(unit, words).context("could not compile it as a library")?;
    Ok(output.library())
}

/// Links the probe, and gives its path.
pub fn probe(
    built: &Built,
    library: &[PathBuf],
    runtime: &Runtime,
    stand_ins: &StandIns,
) -> Result<PathBuf> {
    let unit = &built.unit;
    let source = unit.scratch().join("probe.rs");
    let probe = source.with_extension(std::env::consts::EXE_EXTENSION);
    let crates = "extern crate probed_runtime;\nextern crate probed_library;\n";
    let print = "probed_runtime::__private::print_program()";
    fs::write(&source, stand_ins.source(crates, print))?;

    let mut words = stand_ins.arguments();
    words.extend(inherited(built).words());
    // What the target was handed by name, the probe has to find by searching.
    let folders = unit.externs().filter_map(Path::parent);
    words.extend(folders.map(|folder| format!("-Ldependency={}", folder.display())));
    for (name, files) in [("runtime", &*runtime.files), ("library", library)] {
        let argument = |file: &PathBuf| format!("--extern=probed_{name}={}", file.display());
        words.extend(files.iter().map(argument));
    }
    // Under link-time optimisation, libraries hold bitcode that only rustc can link.
    if unit.arguments.codegen("linker-plugin-lto") == Some("") {
        words.push("-Clto=thin".into());
    }
    words.extend(["--crate-name=contract_check_probe", "-Cstrip=debuginfo"].map(String::from));
    words.extend([source.display().to_string(), "-o".into()]);
    words.push(probe.display().to_string());
    rustc(unit, words).context("could not link it into a program")?;
    Ok(probe)
}

/// The target's arguments that hold for the probe too. Its library records those given by `-l`.
fn inherited(built: &Built) -> Arguments {
    let unit = &built.unit;
    let source = built.target.src_path.canonicalize().ok();
    let is_source = |word: &str| {
        source.is_some() && unit.working_folder.join(word).canonicalize().ok() == source
    };
    unit.arguments
        .without(&OUTPUT_ARGUMENTS)
        .without(&["--crate-name", "-l", "linker-plugin-lto"])
        .without_words(is_source)
}

fn rustc(unit: &Unit, mut words: Vec<String>) -> Result<()> {
    /// Windows takes 32,767 characters, quotes included.
    const LONGEST_COMMAND_LINE: usize = 24_000;
    words.push("--cap-lints=allow".into());
    words.extend(RECORDING_FLAGS.map(String::from));
    let mut command = unit.command(&unit.rustc);
    let lines = words.join("\n");
    if lines.len() > LONGEST_COMMAND_LINE {
        let file = unit.scratch().join("arguments");
        fs::write(&file, lines)?;
        command.arg(format!("@{}", file.display()));
    } else {
        command.args(words);
    }
    let output = command.env(MACRO_VARIABLE, "1").output();
    let output = output.context("could not start rustc")?;
    let complaint = String::from_utf8_lossy(&output.stderr);
    ensure!(output.status.success(), "rustc says:\n{complaint}");
    Ok(())
}
