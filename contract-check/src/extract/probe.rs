//! Links a tiny program to a target and runs it, to print what the target's macros recorded.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, anyhow, ensure};

use super::arguments::rustc_with_file;
use super::build::{Build, Built, Runtime};
use super::unit::Unit;
use crate::model::{FORMAT_VERSION, Program};
use crate::subject::{self, Subject};

const SOURCE: &str = "extern crate runtime;
extern crate subject;
fn main() { runtime::__private::print_program() }
";

const CROSS_HELP: &str = "help: if cargo builds for another platform, pass `--target host-tuple`";

/// The program of each target, in order.
pub fn programs(build: &Build) -> Result<Vec<Program>> {
    let runtimes = build.runtimes();
    let threads = std::thread::available_parallelism().map_or(1, usize::from);
    let share = build.targets.len().div_ceil(threads).max(1);
    let probe = |built: &Built| {
        let context = || format!("could not read the manifest of `{}`", built.target.name);
        program(&built.unit, &runtimes).with_context(context)
    };
    std::thread::scope(|scope| {
        let shares = build.targets.chunks(share);
        let start = |share: &'_ [Built]| share.iter().map(probe).collect::<Vec<_>>();
        let workers: Vec<_> = shares
            .map(|share| scope.spawn(move || start(share)))
            .collect();
        let results = workers.into_iter().map(|worker| worker.join());
        results
            .flat_map(|result| result.unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
            .collect()
    })
}

/// A build can hold several copies of the runtime. Only the target's own has its items.
fn program(unit: &Unit, runtimes: &[Runtime]) -> Result<Program> {
    let is_direct = |runtime: &Runtime| {
        let mut externs = unit.externs.iter();
        externs.any(|file| file.with_extension("rlib") == runtime.rlib)
    };
    let has_direct = runtimes.iter().any(is_direct);
    let mut outcome = Ok(Program::default());
    for runtime in runtimes
        .iter()
        .filter(|runtime| !has_direct || is_direct(runtime))
    {
        match output(unit, runtime).and_then(|json| parse(&json, runtime)) {
            Ok(program) if subject::items(&program).next().is_some() => return Ok(program),
            Ok(_) => {}
            Err(error) => outcome = Err(error),
        }
    }
    outcome
}

fn parse(json: &str, runtime: &Runtime) -> Result<Program> {
    let version = subject::version_of(json)?;
    ensure!(
        version == u64::from(FORMAT_VERSION),
        "ecs-runtime {0} writes manifest version {version}, and this checker reads version \
         {FORMAT_VERSION}\n\
         help: run `cargo install --locked cargo-contract-check --version {0}`",
        runtime.version
    );
    Ok(Subject::from_json(json)?.program)
}

/// What the probe prints. It is kept until cargo compiles the target again.
fn output(unit: &Unit, runtime: &Runtime) -> Result<String> {
    let rlib = unit.rlib.metadata();
    let rlib =
        rlib.with_context(|| format!("{} is gone; run `cargo clean`", unit.rlib.display()))?;
    let key = format!("{:?} {} {:?}\n", rlib.modified()?, rlib.len(), runtime.rlib);
    let cache = unit.scratch.join("program");
    if let Ok(cached) = fs::read_to_string(&cache)
        && let Some(json) = cached.strip_prefix(&key)
    {
        return Ok(json.to_owned());
    }
    fs::create_dir_all(&unit.scratch)?;
    let probe = link(unit, runtime)?;
    let json = run(unit, &probe)?;
    // Where a scanner still holds the file, it only costs space.
    drop(fs::remove_file(probe));
    let draft = cache.with_extension("draft");
    fs::write(&draft, key + &json)?;
    fs::rename(draft, cache)?;
    Ok(json)
}

fn link(unit: &Unit, runtime: &Runtime) -> Result<PathBuf> {
    let source = unit.scratch.join("probe.rs");
    let probe = unit
        .scratch
        .join("probe")
        .with_extension(std::env::consts::EXE_EXTENSION);
    fs::write(&source, SOURCE)?;
    let arguments = unit.scratch.join("probe.args");
    let output = rustc_with_file(&unit.rustc, &unit.link_arguments, &arguments)?
        .current_dir(&unit.working_folder)
        .args([
            "--crate-name=contract_check_probe",
            "--edition=2021",
            "--cap-lints=allow",
        ])
        .args(["-Cdebuginfo=0", "-Cstrip=debuginfo"])
        .arg(format!("--extern=runtime={}", runtime.rlib.display()))
        .arg(format!("--extern=subject={}", unit.rlib.display()))
        .arg(source)
        .arg("-o")
        .arg(&probe)
        .output()
        .context("could not start rustc")?;
    let complaint = String::from_utf8_lossy(&output.stderr);
    ensure!(
        output.status.success(),
        "could not link it into a program:\n{complaint}"
    );
    Ok(probe)
}

fn run(unit: &Unit, probe: &Path) -> Result<String> {
    let variable = match std::env::consts::OS {
        "windows" => "PATH",
        "macos" => "DYLD_FALLBACK_LIBRARY_PATH",
        _ => "LD_LIBRARY_PATH",
    };
    let inherited = std::env::var_os(variable);
    let inherited = inherited.iter().flat_map(std::env::split_paths);
    let folders = library_folders(unit).into_iter().chain(inherited);
    let output = Command::new(probe)
        .current_dir(&unit.scratch)
        .env(variable, std::env::join_paths(folders).unwrap_or_default())
        .stdin(Stdio::null())
        .output()
        .map_err(|error| anyhow!("could not run what was built: {error}\n{CROSS_HELP}"))?;
    let complaint = String::from_utf8_lossy(&output.stderr);
    ensure!(
        output.status.success(),
        "the probe ended with {}:\n{complaint}",
        output.status
    );
    // Other crates' constructors and destructors may print too.
    let printed = String::from_utf8_lossy(&output.stdout);
    let json = printed
        .lines()
        .find_map(|line| Some(&line[line.find("{\"version\"")?..]));
    Ok(json.context("the probe printed no manifest")?.to_owned())
}

/// Where `cargo run` would look for dynamic libraries.
fn library_folders(unit: &Unit) -> Vec<PathBuf> {
    let pairs = unit
        .link_arguments
        .windows(2)
        .filter(|pair| pair[0] == "-L");
    let paths = pairs.map(|pair| pair[1].split_once('=').map_or(&*pair[1], |(_, path)| path));
    let mut folders: Vec<_> = paths.map(|path| unit.working_folder.join(path)).collect();
    let mut rustc = Command::new(&unit.rustc);
    if let Ok(output) = rustc
        .current_dir(&unit.working_folder)
        .arg("--print=target-libdir")
        .output()
    {
        folders.push(String::from_utf8_lossy(&output.stdout).trim().into());
    }
    folders
}
