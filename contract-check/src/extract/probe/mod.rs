//! Links a tiny program, the probe, to a target and runs it, to print what the macros recorded.

mod compile;
mod run;
mod stand_ins;

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};

use anyhow::{Context, Result, ensure};
use contracts_model::program::Program;
use contracts_model::wire::{self, VERSION};
use memchr::memmem;

use self::stand_ins::StandIns;
use super::build::{Build, Built, Runtime};
use super::{RUNTIME_CRATE, RUNTIME_PACKAGE};
use crate::subject::{self, Subject};

/// What the probe of one target printed.
pub struct Probed {
    pub program: Program,
    /// Whether its runtime writes version 1, and so leaves no evidence of what the host does.
    pub has_old_runtime: bool,
}

/// One for each target, in order.
pub fn probe_all(build: &Build) -> Result<Vec<Probed>> {
    let runtimes = build.runtimes();
    let next = AtomicUsize::new(0);
    let work = || {
        let indices = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
        let targets = indices.map_while(|index| Some((index, build.targets.get(index)?)));
        let probe = |built: &Built| {
            let context = || format!("could not read the manifest of `{}`", built.target.name);
            cached_probe(build, built, &runtimes).with_context(context)
        };
        let results = targets.map(|(index, built)| (index, probe(built)));
        results.collect::<Vec<_>>()
    };
    let threads = std::thread::available_parallelism().map_or(1, usize::from);
    let mut results: Vec<_> = std::thread::scope(|scope| {
        let workers: Vec<_> = (0..threads).map(|_| scope.spawn(work)).collect();
        let results = workers.into_iter().map(|worker| worker.join());
        results
            .flat_map(|result| result.unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
            .collect()
    });
    results.sort_by_key(|(index, _)| *index);
    results.into_iter().map(|(_, probed)| probed).collect()
}

/// What a probe printed is kept until cargo compiles the target again.
fn cached_probe(build: &Build, built: &Built, runtimes: &[Runtime]) -> Result<Probed> {
    let empty = || wire::to_json(&Program::default());
    if runtimes.is_empty() {
        return parse(&empty());
    }
    let scratch = built.unit.scratch();
    let cache = scratch.join("program");
    let key = format!("{:?}\n", built.unit.compiled_at);
    if let Ok(cached) = fs::read_to_string(&cache)
        && let Some(Ok(probed)) = cached.strip_prefix(&key).map(parse)
    {
        return Ok(probed);
    }
    fs::create_dir_all(&scratch)?;
    let json = probe(build, built, runtimes)?.unwrap_or_else(empty);
    let draft = cache.with_extension("draft");
    fs::write(&draft, key + &json)?;
    fs::rename(draft, cache)?;
    parse(&json)
}

/// The target's manifest JSON, or `None` if it has no items.
fn probe(build: &Build, built: &Built, runtimes: &[Runtime]) -> Result<Option<String>> {
    // A target without contracts need not take a probe. One with a panic handler cannot.
    let failure = |error| {
        if uses_runtime(build, built) {
            Err(error)
        } else {
            Ok(None)
        }
    };
    let mut stand_ins = StandIns::new(built.unit.scratch().join("stand-ins"))?;
    let library = match stand_ins.retry(|stand_ins| compile::library(built, stand_ins)) {
        Ok(library) => library,
        Err(error) => return failure(error),
    };
    let mut outcome = Ok(None);
    for runtime in candidates(&library, runtimes) {
        let printed = stand_ins.retry(|stand_ins| {
            let probe = compile::probe(built, &library, runtime, stand_ins)?;
            let printed = run::run(&built.unit, &probe);
            // Where a scanner still holds the file, it only costs space.
            drop(fs::remove_file(probe));
            printed
        });
        match printed.map(|json| has_items(&json, runtime).map(|has| has.then_some(json))) {
            Ok(Ok(Some(json))) => return Ok(Some(json)),
            Ok(Ok(None)) => {}
            Ok(Err(error)) => outcome = Err(error),
            Err(error) => outcome = outcome.and(failure(error)),
        }
    }
    outcome
}

/// A build can hold several copies of the runtime, and only the library's own has its items. Its
/// metadata names that copy by the suffix of its files. Failing that, each is worth a try.
fn candidates<'a>(library: &[PathBuf], runtimes: &'a [Runtime]) -> Vec<&'a Runtime> {
    let is_named = |runtime: &&Runtime| {
        let stems = runtime.files.iter().filter_map(|file| file.file_stem());
        let mut suffixes = stems.filter_map(|stem| Some(stem.to_str()?.rsplit_once('-')?.1));
        let metadata = library.last();
        suffixes.any(|suffix| metadata.is_some_and(|file| mentions(file, suffix)))
    };
    let named: Vec<_> = runtimes.iter().filter(is_named).collect();
    if named.is_empty() {
        runtimes.iter().collect()
    } else {
        named
    }
}

/// False only if nothing that cargo made of the target so much as names the runtime.
fn uses_runtime(build: &Build, built: &Built) -> bool {
    let names_runtime = |file: &Path| {
        mentions(file, RUNTIME_CRATE) || mentions(file, RUNTIME_PACKAGE) || !file.exists()
    };
    let artifact = build.artifact(&built.package, &built.target);
    artifact.is_none_or(|artifact| {
        let mut files = artifact.filenames.iter();
        files.any(|file| names_runtime(file.as_ref()))
    })
}

fn mentions(file: &Path, text: &str) -> bool {
    fs::read(file).is_ok_and(|bytes| memmem::find(&bytes, text.as_bytes()).is_some())
}

/// Whether the probe found anything. It is an error if the runtime is newer than this checker.
fn has_items(json: &str, runtime: &Runtime) -> Result<bool> {
    let version = subject::version_of(json)?;
    ensure!(
        version <= u64::from(VERSION),
        "ecs-runtime {0} writes manifest version {version}, and this checker reads versions 1 to \
         {VERSION}\n\
         help: run `cargo install --locked cargo-contract-check --version {0}`",
        runtime.version
    );
    Ok(subject::items(&parse(json)?.program).next().is_some())
}

fn parse(json: &str) -> Result<Probed> {
    Ok(Probed {
        program: Subject::from_json(json)?.program,
        has_old_runtime: subject::version_of(json)? == 1,
    })
}
